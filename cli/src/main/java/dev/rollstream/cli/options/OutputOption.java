package dev.rollstream.cli.options;

import picocli.CommandLine.Option;

/** Whether a command writes for people or for programs. */
public final class OutputOption {
    private enum Format {
        TEXT,
        JSON
    }

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "text or json. Default: text.")
    private Format format = Format.TEXT;

    public boolean isJson() {
        return format == Format.JSON;
    }
}
