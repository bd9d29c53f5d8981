<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.pool</groupId>
    <artifactId>pool-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>pool-core</artifactId>
  <name>Pool core</name>
  <description>The executor, its queue, its statistics and its diagnosis. No runtime dependency.</description>

  <properties>
    <unpublished>false</unpublished>
    <module.name>dev.pool.core</module.name>
    <!-- Halves the time of the short model checks. Long runs pass -DargLine= to get the optimizing compiler. -->
    <argLine>-XX:TieredStopAtLevel=1</argLine>
    <javadoc.classpath>false</javadoc.classpath>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>6.1.3</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <version>4.4.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>${archunit.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava-testlib</artifactId>
      <version>33.8.0-jre</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.jetbrains.lincheck</groupId>
      <artifactId>lincheck</artifactId>
      <version>3.7</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <configuration>
            <java>
              <includes>
                <include>src/*/java/**/*.java</include>
              </includes>
            </java>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <!-- Tests run on the class path, as most applications do. ModuleTest covers the module path. -->
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <useModulePath>false</useModulePath>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <useModulePath>false</useModulePath>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- Runs src/jcstress in the test phase. docs/guarantees.md has the command. -->
      <id>jcstress</id>
      <properties>
        <jcstress.version>0.16</jcstress.version>
        <jcstress.args>-m quick -iters 1 -time 300</jcstress.args>
        <jcstress.classes>${project.build.directory}/jcstress</jcstress.classes>
      </properties>
      <dependencies>
        <dependency>
          <groupId>org.openjdk.jcstress</groupId>
          <artifactId>jcstress-core</artifactId>
          <version>${jcstress.version}</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <executions>
              <execution>
                <id>jcstress</id>
                <goals>
                  <goal>testCompile</goal>
                </goals>
                <configuration>
                  <compileSourceRoots>${project.basedir}/src/jcstress/java</compileSourceRoots>
                  <outputDirectory>${jcstress.classes}</outputDirectory>
                  <generatedTestSourcesDirectory>${jcstress.classes}-sources</generatedTestSourcesDirectory>
                  <failOnWarning>false</failOnWarning>
                  <annotationProcessorPaths combine.self="override">
                    <path>
                      <groupId>org.openjdk.jcstress</groupId>
                      <artifactId>jcstress-core</artifactId>
                      <version>${jcstress.version}</version>
                    </path>
                  </annotationProcessorPaths>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <version>3.6.4</version>
            <executions>
              <execution>
                <phase>test</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${java.home}/bin/java</executable>
                  <!-- The harness finds its tests in the working directory, and writes its report there. -->
                  <workingDirectory>${jcstress.classes}</workingDirectory>
                  <classpathScope>test</classpathScope>
                  <commandlineArgs>-cp .${path.separator}%classpath org.openjdk.jcstress.Main ${jcstress.args}</commandlineArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
