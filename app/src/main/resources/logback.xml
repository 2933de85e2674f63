<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{yyyy-MM-dd'T'HH:mm:ss.SSSXXX} %-5level %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="io.tallystream" level="${tally.log:-INFO}"/>
  <!-- These log, as errors, what they also throw: a busy port, a refused password. -->
  <logger name="io.javalin.Javalin" level="${library.log:-OFF}"/>
  <logger name="org.apache.kafka.clients.NetworkClient" level="${library.log:-OFF}"/>
  <!-- After a kill it calls local state corrupted, with a stack trace, and then restores it. -->
  <logger name="org.apache.kafka.streams.processor.internals.TaskManager" level="${library.log:-OFF}"/>
  <!-- Libraries warn at every retry. Tallystream says once what is wrong, and when it is over. -->
  <root level="${library.log:-ERROR}">
    <appender-ref ref="console"/>
  </root>
</configuration>
