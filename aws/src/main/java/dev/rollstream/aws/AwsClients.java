package dev.rollstream.aws;

import java.net.URI;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.autoscaling.AutoScalingClient;
import software.amazon.awssdk.services.ec2.Ec2Client;

/**
 * The way to AWS. Nothing is looked up or built before the first call, so a cluster with no NodeRollout needs no
 * credentials. It is thread-safe, and every failure is an {@link AwsException}.
 */
public final class AwsClients implements AutoCloseable {
    private final @Nullable URI standIn;
    private @Nullable Connection connection;

    private AwsClients(@Nullable URI standIn) {
        this.standIn = standIn;
    }

    /** Finds the region, the credentials and any AWS_ENDPOINT_URL as the SDK does. */
    public static AwsClients fromEnvironment() {
        return new AwsClients(null);
    }

    /** For a stand-in of AWS. It signs with made-up credentials, and looks for no real ones. */
    public static AwsClients ofStandIn(URI endpoint) {
        return new AwsClients(endpoint);
    }

    /** Makes one call. The action, such as EnterStandby, names it in a failure. */
    public <T> T autoScaling(String action, Function<AutoScalingClient, T> call) {
        return attempt("autoscaling:" + action, () -> call.apply(connection().autoScaling()));
    }

    /** Makes one call. The action, such as CreateTags, names it in a failure. */
    public <T> T ec2(String action, Function<Ec2Client, T> call) {
        return attempt("ec2:" + action, () -> call.apply(connection().ec2()));
    }

    @Override
    public synchronized void close() {
        if (connection != null) {
            connection.close();
        }
    }

    private synchronized Connection connection() {
        if (connection == null) {
            connection = standIn == null ? Connection.fromEnvironment() : Connection.toStandIn(standIn);
        }
        return connection;
    }

    private static <T> T attempt(String action, Supplier<T> call) {
        try {
            return call.get();
        } catch (SdkException e) {
            throw AwsException.of(action, e);
        }
    }
}
