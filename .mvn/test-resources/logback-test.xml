<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %-5level %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="io.tallystream" level="${tally.log:-WARN}"/>
  <root level="${library.log:-ERROR}">
    <appender-ref ref="console"/>
  </root>
</configuration>
