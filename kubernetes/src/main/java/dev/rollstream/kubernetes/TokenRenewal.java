package dev.rollstream.kubernetes;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.utils.HttpClientUtils;
import io.fabric8.kubernetes.client.utils.TokenRefreshInterceptor;
import java.time.Instant;

/**
 * fabric8 renews a token each minute, and counts the minute from the last token that it found. With a client
 * certificate it never finds one, and would read the kubeconfig again before every request. An answer of 401 still
 * makes it look.
 */
final class TokenRenewal extends TokenRefreshInterceptor {
    TokenRenewal(Config config, Instant lastRenewed) {
        super(config, HttpClientUtils.getHttpClientFactory(), lastRenewed);
    }

    @Override
    public void before(BasicBuilder headers, HttpRequest request, RequestTags tags) {
        if (useBasicAuth()
                || config.getAuthProvider() != null
                || config.getOauthTokenProvider() != null
                || config.getOauthToken() != null
                || config.getAutoOAuthToken() != null) {
            super.before(headers, request, tags);
        }
    }
}
