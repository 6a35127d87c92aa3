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
  <description>The rollstream command, with the embedded broker and registry.</description>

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
      <artifactId>rollstream-sim</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka_2.13</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-metadata</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-server</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-server-common</artifactId>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
    </dependency>
    <dependency>
      <groupId>org.testcontainers</groupId>
      <artifactId>testcontainers-kafka</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
