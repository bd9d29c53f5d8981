package dev.pool.core;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** A native image can reach a field through a handle only if the metadata lists its class. */
class ReachabilityMetadataTest {
    private static final String FILE = "/META-INF/native-image/dev.pool/pool-core/reflect-config.json";

    @Test
    void listsExactlyTheClassesWhoseFieldsHaveHandles() throws IOException, IllegalAccessException {
        Set<String> needed = new TreeSet<>();
        for (JavaClass type : new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .importPackages("dev.pool")) {
            for (Field field : type.reflect().getDeclaredFields()) {
                if (field.getType() == VarHandle.class) {
                    assertThat(Modifier.isStatic(field.getModifiers())).isTrue();
                    field.setAccessible(true);
                    Class<?> owner =
                            ((VarHandle) field.get(null)).coordinateTypes().get(0);
                    if (!owner.isArray()) {
                        needed.add(owner.getName());
                    }
                } else if (field.getType().getSimpleName().endsWith("FieldUpdater")) {
                    needed.add(type.getName());
                }
            }
        }

        assertThat(needed).isNotEmpty();
        assertThat(listed()).containsExactlyInAnyOrderElementsOf(needed);
    }

    private static List<String> listed() throws IOException {
        try (InputStream json = PoolExecutor.class.getResourceAsStream(FILE)) {
            return Pattern.compile("\\{\"name\": \"([^\"]+)\", \"allDeclaredFields\": true}")
                    .matcher(new String(json.readAllBytes(), StandardCharsets.UTF_8))
                    .results()
                    .map(found -> found.group(1))
                    .toList();
        }
    }
}
