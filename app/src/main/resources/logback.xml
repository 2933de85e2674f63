<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{yyyy-MM-dd'T'HH:mm:ss.SSSXXX} %-5level %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="io.tallystream" level="${tally.log:-INFO}"/>
  <!-- Libraries warn at every retry. Tallystream says once what is wrong, and when it is over. -->
  <root level="${library.log:-ERROR}">
    <appender-ref ref="console"/>
  </root>
</configuration>
