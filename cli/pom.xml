<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.rollstream</groupId>
    <artifactId>rollstream</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>rollstream-cli</artifactId>
  <description>The rollstream command: the three services, and the operators' commands.</description>

  <properties>
    <archive.name>rollstream-services</archive.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.rollstream</groupId>
      <artifactId>rollstream-ingest</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.rollstream</groupId>
      <artifactId>rollstream-orchestrator</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.rollstream</groupId>
      <artifactId>rollstream-actuator</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.rollstream</groupId>
      <artifactId>rollstream-dashboard</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.rollstream</groupId>
      <artifactId>rollstream-notifier</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <!-- For sasl.mechanism=OAUTHBEARER. Kafka's client needs it, and only its broker declares it. -->
    <dependency>
      <groupId>org.bitbucket.b_c</groupId>
      <artifactId>jose4j</artifactId>
      <version>0.9.6</version>
      <scope>runtime</scope>
    </dependency>
    <!-- For sasl.mechanism=AWS_MSK_IAM. It runs on the AWS SDK and the Jackson that are here already. -->
    <dependency>
      <groupId>software.amazon.msk</groupId>
      <artifactId>aws-msk-iam-auth</artifactId>
      <version>2.4.0</version>
      <scope>runtime</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.logging.log4j</groupId>
      <artifactId>log4j-to-slf4j</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifest>
              <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
            </manifest>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- -Dimage.services=NAME builds the image of the services and the operators' commands. -->
    <profile>
      <id>image</id>
      <activation>
        <property>
          <name>image.services</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>com.google.cloud.tools</groupId>
            <artifactId>jib-maven-plugin</artifactId>
            <configuration>
              <to>
                <image>${image.services}</image>
              </to>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>

</project>
