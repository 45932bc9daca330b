import org.apache.rocketmq.store.ha.DefaultHAService;

/**
 * Keeps the replication port of deploy/stack's broker shut. RocketMQ opens it on every
 * interface, whatever bindAddress says, and sends its whole log to anyone who connects.
 */
public class NoReplication extends DefaultHAService {
    @Override
    public void start() {}

    @Override
    public void shutdown() {}
}
