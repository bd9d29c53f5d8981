package dev.pool.spring.properties;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.core.settings.PoolSettings;
import dev.pool.core.settings.QueueType;
import dev.pool.core.settings.Setting;
import dev.pool.core.settings.SettingText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.json.JsonParserFactory;

/** Holds what IDEs and the manual say of the keys to the code. */
class DocumentedKeysTest {
    private static final PoolSettings DEFAULTS = PoolSettings.of(
            PoolProperties.DEFAULT_POOL,
            Map.of(Setting.THREAD_NAME_PREFIX, "task-", Setting.SHUTDOWN_TIMEOUT, Duration.ofSeconds(30)));

    /** Their defaults follow from another key or from the heap, and are given in words. */
    private static final Set<Setting> DERIVED = Set.of(Setting.MAX_SIZE, Setting.QUEUE_CAPACITY);

    private static final List<String> OTHER_KEYS = Arrays.stream(PoolProperties.class.getRecordComponents())
            .filter(key -> key.getType() == boolean.class)
            .map(key -> key.getName().replaceAll("([A-Z])", "-$1").toLowerCase(Locale.ROOT))
            .toList();

    private static List<String> keys(String prefix, List<String> others) {
        return Stream.concat(Arrays.stream(Setting.values()).map(Setting::key), others.stream())
                .map(key -> prefix + key)
                .toList();
    }

    @Test
    @SuppressWarnings("unchecked")
    void theMetadataHasEveryKeyWithItsTypeAndDefault() throws IOException {
        String json = Files.readString(Path.of("target/classes/META-INF/spring-configuration-metadata.json"));
        Map<Object, Map<String, Object>> properties = ((List<Map<String, Object>>)
                        JsonParserFactory.getJsonParser().parseMap(json).get("properties"))
                .stream().collect(Collectors.toMap(property -> property.get("name"), property -> property));

        assertThat(properties.remove("pool.executors").get("type")).asString().endsWith(PoolKeys.class.getName() + ">");
        properties.keySet().removeIf(name -> name.toString().matches("(pool.scheduler|management)\\..*"));
        assertThat(properties.keySet()).containsExactlyInAnyOrderElementsOf(keys("pool.", OTHER_KEYS));
        for (Setting setting : Setting.values()) {
            Map<String, Object> property = properties.get("pool." + setting.key());
            assertThat(property).containsEntry("type", setting.type().getName()).containsKey("description");
            assertThat(String.valueOf(property.get("defaultValue")))
                    .as(setting.key())
                    .isEqualTo(DERIVED.contains(setting) ? "null" : SettingText.of(DEFAULTS.get(setting)));
        }
    }

    @Test
    void namedPoolsAreCompletedWithTheSameKeys() {
        assertThat(Arrays.stream(PoolKeys.class.getRecordComponents()).map(key -> key.getName() + " " + key.getType()))
                .containsExactlyInAnyOrderElementsOf(Arrays.stream(Setting.values())
                        .map(setting -> setting.camelKey() + " " + setting.type())
                        .toList());
    }

    @Test
    void theManualHasEveryKeyWithItsDefaultAndWhetherItIsLive() throws IOException {
        String manual = Files.readString(Path.of("../docs/configuration.md"));
        String section = manual.substring(manual.indexOf("## Keys"), manual.indexOf("## Named pools"));
        Map<String, List<String>> rows = section.lines()
                .filter(line -> line.startsWith("| `"))
                .map(line -> List.of(line.split("\\s*\\|\\s*", -1)))
                .collect(Collectors.toMap(cells -> cells.get(1).replace("`", ""), cells -> cells));

        assertThat(rows.keySet()).containsExactlyInAnyOrderElementsOf(keys("", OTHER_KEYS));
        for (Setting setting : Setting.values()) {
            List<String> cells = rows.get(setting.key());
            if (!DERIVED.contains(setting)) {
                assertThat(cells.get(2))
                        .as(setting.key())
                        .startsWith("`" + SettingText.of(DEFAULTS.get(setting)) + "`");
            }
            assertThat(!cells.get(3).isEmpty()).as(setting.key() + " is live").isEqualTo(setting.isLive());
            if (setting.type().isEnum()) {
                assertThat(cells.get(4))
                        .contains(Arrays.stream(setting.type().getEnumConstants())
                                .filter(choice -> choice != QueueType.CUSTOM)
                                .map(choice -> "`" + SettingText.of(choice) + "`")
                                .toList());
            }
        }
        assertThat(rows.get("max-size").get(2)).startsWith("`core-size`");
        assertThat(DEFAULTS.maxSize()).isEqualTo(DEFAULTS.coreSize());
        assertThat(rows.get("queue-capacity").get(2)).contains("8 KB", "1,000,000");
        assertThat(DEFAULTS.queueCapacity())
                .isEqualTo(Math.min(1_000_000, Runtime.getRuntime().maxMemory() / 8192));
    }
}
