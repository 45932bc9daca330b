<!-- One short log a server for deploy/stack, in place of RocketMQ's two dozen files. -->
<configuration>
  <appender name="out" class="org.apache.rocketmq.logging.ch.qos.logback.core.ConsoleAppender">
    <encoder><pattern>%d{HH:mm:ss.SSS} %p %logger %m%n</pattern></encoder>
  </appender>
  <!-- The script waits for the line in which the broker says that it has registered. -->
  <logger name="RocketmqBroker" level="INFO"/>
  <root level="WARN"><appender-ref ref="out"/></root>
</configuration>
