package lab.notices;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.RuntimeInfo;
import io.javaoperatorsdk.operator.api.config.LeaderElectionConfiguration;
import io.javaoperatorsdk.operator.monitoring.micrometer.MicrometerMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;

/** An operator on the Java Operator SDK, with the SDK's own logging, retries, election and metrics. */
public class Main {
  public static void main(String[] args) throws IOException {
    String namespace = System.getenv("POD_NAMESPACE");
    var registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    var operator =
        new Operator(
            settings ->
                settings
                    .withMetrics(MicrometerMetrics.withoutPerResourceMetrics(registry))
                    .withLeaderElectionConfiguration(
                        new LeaderElectionConfiguration("notices", namespace)));
    operator.register(new NoticeReconciler(), settings -> settings.settingNamespace(namespace));
    operator.start();

    HttpServer server = HttpServer.create(new InetSocketAddress(8080), 0);
    server.createContext("/metrics", exchange -> answer(exchange, 200, registry.scrape()));
    server.createContext("/healthz", exchange -> health(exchange, operator.getRuntimeInfo()));
    server.start();
  }

  private static void health(HttpExchange exchange, RuntimeInfo info) throws IOException {
    if (info.isStarted() && info.allEventSourcesAreHealthy()) answer(exchange, 200, "ok\n");
    else answer(exchange, 503, "an event source is unhealthy\n");
  }

  private static void answer(HttpExchange exchange, int status, String text) throws IOException {
    byte[] body = text.getBytes(StandardCharsets.UTF_8);
    try (exchange) {
      exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
