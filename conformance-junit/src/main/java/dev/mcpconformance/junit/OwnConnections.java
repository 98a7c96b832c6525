package dev.mcpconformance.junit;

import dev.mcpconformance.internal.api.Facades;
import dev.mcpconformance.internal.engine.Conversation;
import dev.mcpconformance.internal.junit.BuildTool;
import dev.mcpconformance.internal.result.CheckInfo;
import dev.mcpconformance.internal.run.Settings;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.extension.AfterTestExecutionCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Gives a test its {@link McpConnection}, and ends that before any {@code @AfterEach} method can stop the server. */
final class OwnConnections implements ParameterResolver, AfterTestExecutionCallback {
    private static final ExtensionContext.Namespace OURS = ExtensionContext.Namespace.create(OwnConnections.class);

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == McpConnection.class
                && context.getTestMethod()
                        .filter(parameter.getDeclaringExecutable()::equals)
                        .isPresent();
    }

    @Override
    public McpConnection resolveParameter(ParameterContext parameter, ExtensionContext context) {
        if (context.getStore(OURS).get(McpConnection.class) != null) {
            throw new IllegalStateException("A test can have only one McpConnection.");
        }
        McpConformanceTest owner = context.getRequiredTestInstances()
                .findInstance(McpConformanceTest.class)
                .orElseThrow();
        Method method = context.getRequiredTestMethod();
        Settings.Builder settings = Facades.settings(owner.options());
        settings.rerun(
                narrowing -> BuildTool.detect().rerun(context.getRequiredTestClass(), method.getName(), Map.of()));
        CheckInfo test = CheckInfo.of("own." + method.getName(), context.getDisplayName())
                .withSource("");
        McpConnection connection = new McpConnection(
                settings, (chosen, answered) -> new Conversation(owner.target(), chosen, test, answered));
        context.getStore(OURS).put(McpConnection.class, connection);
        return connection;
    }

    @Override
    public void afterTestExecution(ExtensionContext context) {
        Optional.ofNullable(context.getStore(OURS).remove(McpConnection.class, McpConnection.class))
                .ifPresent(McpConnection::end);
    }
}
