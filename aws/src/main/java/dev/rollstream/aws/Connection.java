package dev.rollstream.aws;

import java.net.URI;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.client.config.ClientOverrideConfiguration;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsRegionProvider;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;
import software.amazon.awssdk.retries.api.BackoffStrategy;
import software.amazon.awssdk.services.autoscaling.AutoScalingClient;
import software.amazon.awssdk.services.ec2.Ec2Client;

/** The SDK's clients, with short time-outs and few retries: every caller tries again later anyway. */
record Connection(AutoScalingClient autoScaling, Ec2Client ec2) implements AutoCloseable {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(2);
    private static final Duration READ_TIMEOUT = Duration.ofSeconds(8);
    private static final Duration CALL_TIMEOUT = Duration.ofSeconds(15);
    private static final int ATTEMPTS = 4;
    private static final BackoffStrategy BACK_OFF =
            BackoffStrategy.exponentialDelay(Duration.ofMillis(200), Duration.ofSeconds(2));

    static Connection fromEnvironment() {
        return open(
                new DefaultAwsRegionProviderChain(),
                DefaultCredentialsProvider.builder().build(),
                null);
    }

    static Connection toStandIn(URI endpoint) {
        return open(
                () -> Region.US_EAST_1,
                StaticCredentialsProvider.create(AwsBasicCredentials.create("stand-in", "stand-in")),
                endpoint);
    }

    static Connection open(AwsRegionProvider regions, AwsCredentialsProvider credentials, @Nullable URI endpoint) {
        Region region;
        try {
            region = regions.getRegion();
        } catch (SdkException e) {
            throw AwsException.unconfigured("there is no AWS region: set AWS_REGION", e);
        }
        AwsCredentialsProvider explained = () -> {
            try {
                return credentials.resolveCredentials();
            } catch (SdkException e) {
                throw AwsException.unconfigured(
                        "there are no AWS credentials: give the service account an IAM role, or set AWS_PROFILE", e);
            }
        };
        return new Connection(
                build(AutoScalingClient.builder(), region, explained, endpoint),
                build(Ec2Client.builder(), region, explained, endpoint));
    }

    @Override
    public void close() {
        autoScaling.close();
        ec2.close();
    }

    private static <B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>, C> C build(
            B builder, Region region, AwsCredentialsProvider credentials, @Nullable URI endpoint) {
        var http = UrlConnectionHttpClient.builder()
                .connectionTimeout(CONNECT_TIMEOUT)
                .socketTimeout(READ_TIMEOUT);
        var overrides = ClientOverrideConfiguration.builder();
        if (endpoint != null) {
            // The SDK would still obey ~/.aws, use a proxy, and in the defaults mode "auto" ask EC2's metadata service.
            builder.endpointOverride(endpoint)
                    .defaultsMode(DefaultsMode.LEGACY)
                    .fipsEnabled(false)
                    .dualstackEnabled(false);
            overrides.defaultProfileFile(ProfileFile.aggregator().build());
            http.proxyConfiguration(
                    proxy -> proxy.useEnvironmentVariablesValues(false).useSystemPropertyValues(false));
        }
        return builder.region(region)
                .credentialsProvider(credentials)
                .httpClientBuilder(http)
                .overrideConfiguration(overrides
                        .apiCallTimeout(CALL_TIMEOUT)
                        .retryStrategy(AwsRetryStrategy.standardRetryStrategy().toBuilder()
                                .maxAttempts(ATTEMPTS)
                                .retryOnException(AwsException::isBusy)
                                .backoffStrategy(BACK_OFF)
                                .throttlingBackoffStrategy(BACK_OFF)
                                .build())
                        .build())
                .build();
    }
}
