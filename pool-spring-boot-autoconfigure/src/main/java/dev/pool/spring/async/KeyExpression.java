package dev.pool.spring.async;

import static dev.pool.core.settings.SettingText.quote;

import dev.pool.spring.properties.PoolConfigurationException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.expression.ParseException;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.Literal;
import org.springframework.expression.spel.ast.VariableReference;
import org.springframework.expression.spel.standard.SpelExpression;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.expression.spel.support.StandardEvaluationContext;

/** The {@link PoolTask#key} of one method, parsed and held to the method's parameters. */
final class KeyExpression {
    private final String subject;
    private final SpelExpression expression;

    /** Each parameter's position, under its name and as {@code p0} and {@code a0}. */
    private final Map<String, Integer> positions = new LinkedHashMap<>();

    /** Lends its accessors and resolvers, and so their caches, to every evaluation. */
    private final StandardEvaluationContext shared = new StandardEvaluationContext();

    KeyExpression(String text, Method method, String label) {
        this.subject = "The key " + quote(text) + " of @PoolTask on " + label;
        try {
            this.expression = new SpelExpressionParser().parseRaw(text);
        } catch (ParseException e) {
            throw new PoolConfigurationException(
                    subject + " is no SpEL expression: " + e.getSimpleMessage() + ".", "Write one such as #p0.", e);
        }
        String[] names = new DefaultParameterNameDiscoverer().getParameterNames(method);
        List<String> usable = new ArrayList<>();
        for (int i = 0; i < method.getParameterCount(); i++) {
            positions.put("p" + i, i);
            positions.put("a" + i, i);
            usable.add("#" + (names == null ? "p" + i : names[i]));
        }
        for (int i = 0; names != null && i < names.length; i++) {
            positions.put(names[i], i);
        }
        String fix = usable.isEmpty()
                ? "The method has no parameters, so use a constant such as 'all', with its quotes."
                : "Use its parameters: " + String.join(", ", usable) + ".";
        if (countArguments(expression.getAST(), fix) == 0 && !(expression.getAST() instanceof Literal)) {
            throw new PoolConfigurationException(subject + " uses no argument.", fix);
        }
        shared.applyDelegatesTo(new StandardEvaluationContext()); // Creates them, before other threads can.
    }

    /** SpEL would take a misspelt variable for null. */
    private int countArguments(SpelNode node, String fix) {
        int count = 0;
        if (node instanceof VariableReference && !node.toStringAST().equals("#this")) {
            if (!positions.containsKey(node.toStringAST().substring(1))) {
                throw new PoolConfigurationException(
                        subject + " uses " + node.toStringAST() + ", and the method has no such parameter.", fix);
            }
            count++;
        }
        for (int i = 0; i < node.getChildCount(); i++) {
            count += countArguments(node.getChild(i), fix);
        }
        return count;
    }

    Object evaluate(@Nullable Object[] arguments) {
        StandardEvaluationContext context = new StandardEvaluationContext() {
            @Override
            public @Nullable Object lookupVariable(String name) {
                Integer position = positions.get(name);
                return position == null ? null : arguments[position];
            }
        };
        shared.applyDelegatesTo(context);
        Object key = expression.getValue(context);
        if (key == null) {
            throw new IllegalArgumentException(
                    subject + " is null for this call. Pass a value, or add a fallback such as ?: 'none'.");
        }
        return key;
    }
}
