package dev.pool.spring.autoconfigure;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.AotDetector;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.MergedContextConfiguration;
import org.springframework.test.context.TestContextAnnotationUtils;

/**
 * Brings the pools into every test slice, such as {@code @WebMvcTest}. Slices are told by the annotation that they all
 * share, since their own names differ between Boots and libraries add more. Only Spring's test framework loads this.
 */
final class TestSlices implements ContextCustomizerFactory {
    private static final String SLICE = "org.springframework.boot.test.autoconfigure.OverrideAutoConfiguration";

    @Override
    public @Nullable ContextCustomizer createContextCustomizer(
            Class<?> testClass, List<ContextConfigurationAttributes> attributes) {
        MergedAnnotation<?> slice = MergedAnnotations.search(SearchStrategy.TYPE_HIERARCHY)
                .withEnclosingClasses(TestContextAnnotationUtils::searchEnclosingClass)
                .from(testClass)
                .get(SLICE);
        return slice.isPresent() && !slice.getBoolean("enabled") && !AotDetector.useGeneratedArtifacts()
                ? new AddPools()
                : null;
    }

    /** All are equal, so that cached contexts are still shared. */
    private record AddPools() implements ContextCustomizer {
        @Override
        public void customizeContext(ConfigurableApplicationContext context, MergedContextConfiguration configuration) {
            if (context.getBeanFactory() instanceof BeanDefinitionRegistry registry) {
                registry.registerBeanDefinition(PoolImport.class.getName(), new RootBeanDefinition(PoolImport.class));
            }
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ImportAutoConfiguration(PoolAutoConfiguration.class)
    static final class PoolImport {}
}
