package dev.pool.comparison;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.spring.PoolTaskExecutor;
import java.io.File;
import java.lang.annotation.Annotation;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.description.annotation.AnnotationDescription;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.test.autoconfigure.json.JsonTest;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.task.SyncTaskExecutor;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestContextManager;
import org.springframework.test.context.TestPropertySource;
import org.springframework.test.context.bean.override.convention.TestBean;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.util.ClassUtils;

/** Applications' own tests: slices find named pools, and a test's bean may take any pool's place. */
class SlicesTest {
    static class Mailer {
        final Executor mail;

        Mailer(@Qualifier("mail") Executor mail) {
            this.mail = mail;
        }

        @Async("mail")
        public CompletableFuture<String> send() {
            return completedFuture(Thread.currentThread().getName());
        }

        @Async("definedOutsideTheSlice")
        public void archive() {}
    }

    @Configuration(proxyBeanMethods = false)
    @EnableAsync
    @Import(Mailer.class)
    static class Shop {}

    @ContextConfiguration(classes = Shop.class)
    @TestPropertySource(properties = "pool.executors.mail.core-size=1")
    public static class Plain {}

    public static class Replacing extends Plain {
        @TestBean(name = "mail")
        Executor mail;

        @MockitoBean(name = "applicationTaskExecutor")
        PoolTaskExecutor other;

        static Executor mail() {
            return new SyncTaskExecutor();
        }
    }

    /** Each Boot keeps the annotation in a package of its own. */
    private static Class<? extends Annotation> webMvcTest() {
        return Stream.of("test.autoconfigure.web.servlet", "webmvc.test.autoconfigure")
                .map(location -> "org.springframework.boot." + location + ".WebMvcTest")
                .filter(name -> ClassUtils.isPresent(name, null))
                .findFirst()
                .map(name -> ClassUtils.resolveClassName(name, null).asSubclass(Annotation.class))
                .orElseThrow();
    }

    static Stream<Class<? extends Annotation>> slices() {
        return Stream.of(webMvcTest(), JsonTest.class);
    }

    private static String threadOfMail(Class<?> test, Class<? extends Annotation> slice) throws Exception {
        // Boot reads a test's class file, so the generated one is saved beside the others.
        String name = test.getName() + "$With" + slice.getSimpleName();
        new ByteBuddy()
                .subclass(test)
                .name(name)
                .annotateType(AnnotationDescription.Builder.ofType(slice).build(false))
                .make()
                .saveIn(new File(
                        test.getProtectionDomain().getCodeSource().getLocation().toURI()));
        Class<?> annotated = Class.forName(name);
        TestContext context = new TestContextManager(annotated).getTestContext();
        ApplicationContext application = context.getApplicationContext();
        try {
            return application.getBean(Mailer.class).send().get();
        } finally {
            context.markApplicationContextDirty(null);
        }
    }

    @ParameterizedTest
    @MethodSource("slices")
    void aSliceHasTheNamedPools(Class<? extends Annotation> slice) throws Exception {
        assertThat(threadOfMail(Plain.class, slice)).isEqualTo("mail-1");
    }

    @Test
    void aTestsBeansReplaceTheDefaultPoolAndANamedOne() throws Exception {
        assertThat(threadOfMail(Replacing.class, webMvcTest()))
                .isEqualTo(Thread.currentThread().getName());
    }
}
