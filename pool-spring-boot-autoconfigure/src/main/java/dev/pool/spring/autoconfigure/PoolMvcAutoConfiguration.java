package dev.pool.spring.autoconfigure;

import dev.pool.spring.async.MvcTasks;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;

/** Tells the pools which controller a task of Spring MVC is from, and whether it failed. */
@AutoConfiguration
@Conditional(OnPoolEnabled.class)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
@ConditionalOnClass(name = "org.springframework.web.servlet.config.annotation.WebMvcConfigurer")
public final class PoolMvcAutoConfiguration {
    PoolMvcAutoConfiguration() {}

    @Bean
    MvcTasks poolMvcTasks() {
        return new MvcTasks();
    }
}
