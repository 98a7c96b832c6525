package dev.mcpconformance.internal.otlp;

import io.opentelemetry.common.ComponentLoader;
import io.opentelemetry.sdk.common.CompletableResultCode;
import io.opentelemetry.sdk.common.export.HttpResponse;
import io.opentelemetry.sdk.common.export.HttpSender;
import io.opentelemetry.sdk.common.export.HttpSenderProvider;
import io.opentelemetry.sdk.common.export.MessageWriter;
import java.util.List;
import java.util.function.Consumer;

/** The SDK's own sender, with a listener for its responses. The exporter takes any 2xx for a success and drops the body. */
record ResponseTap(HttpSender sender, Consumer<HttpResponse> listener) implements HttpSender {
    /** Has an exporter send through a tap. */
    static ComponentLoader loader(Consumer<HttpResponse> listener) {
        ComponentLoader usual = ComponentLoader.forClassLoader(ResponseTap.class.getClassLoader());
        HttpSenderProvider provider =
                usual.load(HttpSenderProvider.class).iterator().next();
        HttpSenderProvider tapped = config -> new ResponseTap(provider.createSender(config), listener);
        return new ComponentLoader() {
            @Override
            public <T> Iterable<T> load(Class<T> type) {
                return type == HttpSenderProvider.class ? List.of(type.cast(tapped)) : usual.load(type);
            }
        };
    }

    @Override
    public void send(MessageWriter request, Consumer<HttpResponse> onResponse, Consumer<Throwable> onError) {
        sender.send(request, listener.andThen(onResponse), onError);
    }

    @Override
    public CompletableResultCode shutdown() {
        return sender.shutdown();
    }
}
