<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.rollstream</groupId>
    <artifactId>rollstream</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>rollstream-standalone</artifactId>
  <description>The commands that need the embedded broker or the simulator: standalone, demo, simulate, broker and registry.</description>

  <properties>
    <archive.name>rollstream</archive.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.rollstream</groupId>
      <artifactId>rollstream-cli</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.rollstream</groupId>
      <artifactId>rollstream-embedded</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.rollstream</groupId>
      <artifactId>rollstream-sim</artifactId>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <resource>
        <directory>../examples</directory>
        <includes>
          <include>*.yaml</include>
        </includes>
        <targetPath>dev/rollstream/standalone/demo</targetPath>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- For ./rollstream: -Drollstream.lib=DIR gathers every jar that the command needs in DIR. -->
    <profile>
      <id>launcher</id>
      <activation>
        <property>
          <name>rollstream.lib</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <configuration>
              <outputDirectory>${rollstream.lib}</outputDirectory>
            </configuration>
            <executions>
              <execution>
                <id>libraries</id>
                <phase>package</phase>
                <goals>
                  <goal>copy-dependencies</goal>
                </goals>
                <configuration>
                  <includeScope>runtime</includeScope>
                </configuration>
              </execution>
              <execution>
                <id>command</id>
                <phase>package</phase>
                <goals>
                  <goal>copy</goal>
                </goals>
                <configuration>
                  <artifactItems>
                    <artifactItem>
                      <groupId>${project.groupId}</groupId>
                      <artifactId>${project.artifactId}</artifactId>
                      <version>${project.version}</version>
                    </artifactItem>
                  </artifactItems>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <!-- -Dimage.all=NAME builds the image that has every command. -->
    <profile>
      <id>image</id>
      <activation>
        <property>
          <name>image.all</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>com.google.cloud.tools</groupId>
            <artifactId>jib-maven-plugin</artifactId>
            <configuration>
              <to>
                <image>${image.all}</image>
              </to>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
