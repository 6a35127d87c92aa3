<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.rollstream</groupId>
    <artifactId>rollstream</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>rollstream-sim</artifactId>
  <description>A model of Agones, kubelets, players and Auto Scaling groups.</description>

  <properties>
    <!-- The seeds run for long enough that the optimising compiler pays. -->
    <argLine>-XX:+UseParallelGC</argLine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.rollstream</groupId>
      <artifactId>rollstream-aws</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.rollstream</groupId>
      <artifactId>rollstream-kubernetes</artifactId>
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
      <artifactId>rollstream-ingest</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.rollstream</groupId>
      <artifactId>rollstream-audit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.rollstream</groupId>
      <artifactId>rollstream-dashboard</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
