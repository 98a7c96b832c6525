<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.mcpconformance</groupId>
    <artifactId>conformance-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>conformance-cli</artifactId>
  <description>The command line.</description>

  <dependencies>
    <dependency>
      <groupId>dev.mcpconformance</groupId>
      <artifactId>conformance-junit</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.mcpconformance</groupId>
      <artifactId>fixtures-reference</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-launcher</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/mcp-conformance.jar</outputFile>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>**/module-info.class</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>dev.mcpconformance.internal.cli.Main</mainClass>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/LICENSE</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/NOTICE</resource>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- An archive of loaded classes shortens the start-up. A JVM that cannot make one does without. -->
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.6.4</version>
        <configuration>
          <executable>${java.home}/bin/java</executable>
          <workingDirectory>${project.build.directory}</workingDirectory>
          <successCodes>
            <successCode>0</successCode>
            <successCode>1</successCode>
            <successCode>134</successCode>
          </successCodes>
        </configuration>
        <executions>
          <execution>
            <id>rehearsal</id>
            <phase>package</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <arguments>
                <argument>-XX:DumpLoadedClassList=${project.build.directory}/mcp-conformance.classes</argument>
                <argument>-XX:TieredStopAtLevel=1</argument>
                <argument>-cp</argument>
                <argument>${project.build.directory}/mcp-conformance.jar</argument>
                <argument>dev.mcpconformance.internal.cli.Rehearsal</argument>
                <argument>${project.build.directory}</argument>
              </arguments>
              <outputFile>${project.build.directory}/rehearsal.log</outputFile>
            </configuration>
          </execution>
          <execution>
            <id>archive</id>
            <phase>package</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <arguments>
                <argument>-Xshare:dump</argument>
                <argument>-XX:SharedClassListFile=${project.build.directory}/mcp-conformance.classes</argument>
                <argument>-XX:SharedArchiveFile=${project.build.directory}/mcp-conformance.jsa</argument>
                <argument>-XX:+UseSerialGC</argument>
                <argument>-Xmx256m</argument>
                <argument>-cp</argument>
                <argument>${project.build.directory}/mcp-conformance.jar</argument>
              </arguments>
              <outputFile>${project.build.directory}/archive.log</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
