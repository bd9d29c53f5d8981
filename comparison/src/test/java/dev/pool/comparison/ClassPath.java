package dev.pool.comparison;

import java.io.IOException;
import java.net.URL;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Enumeration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.core.SmartClassLoader;

/**
 * This module's class path less some libraries, whose classes, auto-configurations and {@code spring.factories} cannot
 * be found through it. It defines no class itself, so all applications share one loaded and compiled Spring.
 */
final class ClassPath extends ClassLoader implements SmartClassLoader {
    /** Spring caches much by class loader. */
    private static final Map<Set<Library>, ClassPath> SHARED = new ConcurrentHashMap<>();

    private final Set<Library> hidden;

    private ClassPath(Set<Library> hidden) {
        super(ClassPath.class.getClassLoader());
        this.hidden = hidden;
    }

    static ClassPath with(EnumSet<Library> libraries) {
        return SHARED.computeIfAbsent(EnumSet.complementOf(libraries), ClassPath::new);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        URL file = getParent().getResource(name.replace('.', '/') + ".class");
        if (file != null && isHidden(file)) {
            throw new ClassNotFoundException(name);
        }
        return getParent().loadClass(name);
    }

    @Override
    public URL getResource(String name) {
        return resources(name).findFirst().orElse(null);
    }

    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        return Collections.enumeration(Collections.list(getParent().getResources(name)).stream()
                .filter(url -> !isHidden(url))
                .toList());
    }

    /** Has Spring define its proxies beside the classes that they extend. */
    @Override
    public ClassLoader getOriginalClassLoader() {
        return getParent();
    }

    private boolean isHidden(URL resource) {
        String location = resource.toString().split("!", 2)[0];
        return hidden.stream().anyMatch(library -> library.includes(location));
    }
}
