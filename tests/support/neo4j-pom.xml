<project xmlns="http://maven.apache.org/POM/4.0.0">
  <!-- Fetches the Neo4j server that the tests start. Keep the version in step with docker-compose.yml. -->
  <modelVersion>4.0.0</modelVersion>
  <groupId>lineagraph</groupId>
  <artifactId>test-server</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.neo4j</groupId>
      <artifactId>neo4j</artifactId>
      <version>5.26.30</version>
    </dependency>
  </dependencies>
</project>
