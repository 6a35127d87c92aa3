package dev.rollstream.cli.manifest;

import static dev.rollstream.cli.cluster.Desk.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rollstream.runtime.SetupException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

public class ManifestFilesTest {
    private static final String HEAD = "apiVersion: v1\nkind: ConfigMap\n";

    private static JsonNode read(String yaml) {
        return ManifestFiles.parse("f", HEAD + yaml).get(0).tree();
    }

    public static String written(JsonNode... documents) {
        var text = new StringWriter();
        YamlWriter.write(List.of(documents), new PrintWriter(text));
        return text.toString();
    }

    /** Each is what kubectl 1.34 prints for it. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            on | true
            y | true
            no | false
            oN | "oN"
            "on" | "on"
            ~ | null
            010 | 8
            0o10 | 8
            -0x1F | -31
            0b11 | 3
            08 | 8
            1_000 | 1000
            1e3 | 1000
            1.0 | 1
            1.10 | 1.1
            .5 | 0.5
            '010' | "010"
            !!str 010 | "010"
            !!int "7" | 7
            !!binary aGk= | "hi"
            1:30 | "1:30"
            2026-01-31 | "2026-01-31"
            25% | "25%"
            1.2.3 | "1.2.3"
            9007199254740993 | 9007199254740993
            """)
    void aValueMeansWhatItMeansToKubectl(String written, String json) {
        assertThat(read("value: " + written).get("value")).hasToString(json);
    }

    @Test
    void anchorsAndMergesAreExpandedAsKubectlDoes() {
        JsonNode tree = read("a: &a {x: 1, z: 1}\nb: &b {x: 2, w: 2}\nc: {z: 0, <<: [*a, *b], w: 3}\nd: {on: *b}");

        assertThat((Object) tree.get("c")).isEqualTo(json("{x: 1, z: 1, w: 3}"));
        assertThat((Object) tree.get("d")).isEqualTo(json("{'true': {x: 2, w: 2}}"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "on",
                "n",
                "010",
                "1e3",
                "1_0",
                "1:30",
                "2026-01-31",
                "",
                "~",
                "<<",
                ".inf",
                " a",
                "a: b",
                "#",
                "a\n",
                " a\n\nb \n\n",
                "a\r\nb",
                "\u0085\u2028",
                "\u001b[0m",
                "é🎮",
                "---",
                "a\n---\nb"
            })
    void textIsWrittenSoThatItStaysText(String text) {
        ObjectNode manifest = json("{apiVersion: 'v1', kind: 'ConfigMap', more: [1, 1.5, 1e30, null, true, {}, []]}")
                .put(text, text);

        assertThat(ManifestFiles.parse("f", written(manifest, manifest)))
                .extracting(read -> (Object) read.tree())
                .containsExactly(manifest, manifest);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kind: Fleet | f, line 3: the key kind is there twice
            a: *nowhere | *nowhere has no anchor
            a: &a [*a] | *a has no anchor
            a: .nan | put it in quotes
            a: {{ .Values.image }} | a template that has not been rendered
            a: {<<: 1} | << needs a map
            a: [ | f, line 3
            """)
    void aFaultIsNamedWithItsLine(String yaml, String said) {
        assertThatThrownBy(() -> read(yaml)).isInstanceOf(SetupException.class).hasMessageContaining(said);
    }

    @Test
    void inputPastTheLimitsIsRefused(@TempDir Path directory) throws IOException {
        var bomb = new StringBuilder("a0: &a0 " + "x".repeat(1000) + "\n");
        IntStream.range(1, 30).forEach(i -> bomb.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1)));
        Path large = Files.write(directory.resolve("large"), new byte[ManifestFiles.LARGEST + 1]);

        assertThatThrownBy(() -> read(bomb.toString())).hasMessageContaining("aliases stand for more than 32 MiB");
        assertThatThrownBy(() -> read("a: &a [" + "{},".repeat(1000) + "]\nb: [" + "*a,".repeat(1000) + "]"))
                .hasMessageContaining("more than a million keys and values");
        assertThatThrownBy(() -> read("a: " + "[".repeat(5000))).hasMessageContaining("nested more than 100 deep");
        assertThatThrownBy(() -> ManifestFiles.read(large.toString())).hasMessageContaining("larger than 16 MiB");
    }
}
