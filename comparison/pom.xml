<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.pool</groupId>
    <artifactId>pool-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>comparison</artifactId>
  <name>Pool against stock Boot</name>
  <description>Runs each scenario with and without the starter, and compares the results.</description>

  <properties>
    <boot.version>${oldest-boot.version}</boot.version>
    <ttl.version>2.14.5</ttl.version>
    <agent/>
    <excludedGroups>opentelemetry-agent,ttl-agent</excludedGroups>
    <shedlock.version>7.12.0</shedlock.version>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-dependencies</artifactId>
        <version>${boot.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <!-- The module has only tests. An application under test sees a library only if its scenario names it: see Library. -->
  <dependencies>
    <dependency>
      <groupId>dev.pool</groupId>
      <artifactId>pool-spring-boot-starter</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-test</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-web</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-webflux</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-security</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-jdbc</artifactId>
    </dependency>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
    </dependency>
    <dependency>
      <groupId>net.javacrumbs.shedlock</groupId>
      <artifactId>shedlock-spring</artifactId>
      <version>${shedlock.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.javacrumbs.shedlock</groupId>
      <artifactId>shedlock-provider-jdbc-template</artifactId>
      <version>${shedlock.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.aspectj</groupId>
      <artifactId>aspectjweaver</artifactId>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-tracing-bridge-brave</artifactId>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-registry-datadog</artifactId>
      <version>1.15.12</version>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-registry-statsd</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jetbrains.kotlinx</groupId>
      <artifactId>kotlinx-coroutines-core-jvm</artifactId>
    </dependency>
    <dependency>
      <groupId>io.opentelemetry</groupId>
      <artifactId>opentelemetry-api</artifactId>
    </dependency>
    <dependency>
      <groupId>com.alibaba</groupId>
      <artifactId>transmittable-thread-local</artifactId>
      <version>${ttl.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <!-- Tells the profiles below where their agents' jars are. -->
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>properties</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC ${agent}</argLine>
          <systemPropertyVariables>
            <!-- It would load the classes of libraries that the first application is not to see. -->
            <spring.backgroundpreinitializer.ignore>true</spring.backgroundpreinitializer.ignore>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>on-newest-boot</id>
      <properties>
        <boot.version>${newest-boot.version}</boot.version>
      </properties>
      <dependencies>
        <dependency>
          <groupId>org.springframework.boot</groupId>
          <artifactId>spring-boot-micrometer-tracing-brave</artifactId>
        </dependency>
        <dependency>
          <groupId>org.springframework.boot</groupId>
          <artifactId>spring-boot-webmvc-test</artifactId>
        </dependency>
      </dependencies>
      <build>
        <directory>${project.basedir}/target/newest-boot</directory>
      </build>
    </profile>
    <profile>
      <id>opentelemetry-agent</id>
      <properties>
        <excludedGroups>ttl-agent</excludedGroups>
        <!-- With no exporter the agent contacts nothing. Its cloud resource providers are off unless asked for. -->
        <agent>-javaagent:@{io.opentelemetry.javaagent:opentelemetry-javaagent:jar} -Dotel.traces.exporter=none -Dotel.metrics.exporter=none -Dotel.logs.exporter=none</agent>
      </properties>
      <dependencies>
        <dependency>
          <groupId>io.opentelemetry.javaagent</groupId>
          <artifactId>opentelemetry-javaagent</artifactId>
          <version>2.34.0</version>
        </dependency>
      </dependencies>
    </profile>
    <profile>
      <id>ttl-agent</id>
      <properties>
        <excludedGroups>opentelemetry-agent</excludedGroups>
        <agent>-javaagent:@{com.alibaba:transmittable-thread-local:jar}</agent>
      </properties>
    </profile>
  </profiles>
</project>
