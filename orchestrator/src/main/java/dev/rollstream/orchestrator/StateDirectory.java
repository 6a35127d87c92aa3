package dev.rollstream.orchestrator;

import dev.rollstream.runtime.SetupException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Where the stores are kept. They are a copy of what is in Kafka, so once Kafka's data has been lost they must not be
 * opened again: each epoch of the topics gets a folder of its own.
 */
final class StateDirectory {
    private static final String EPOCH = "epoch-";

    private final Path root;
    private @Nullable FileChannel lock;

    StateDirectory(Path root) {
        this.root = root;
    }

    void claim() {
        try {
            Files.createDirectories(root);
            lock = FileChannel.open(root.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (lock.tryLock() == null) {
                throw inUse();
            }
        } catch (OverlappingFileLockException e) {
            throw inUse();
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    /** The epoch's folder. Those of other epochs are deleted. */
    Path forEpoch(String epoch) {
        Path current = root.resolve(EPOCH + epoch);
        try (DirectoryStream<Path> epochs = Files.newDirectoryStream(Files.createDirectories(root), EPOCH + "*")) {
            for (Path folder : epochs) {
                if (!folder.equals(current)) {
                    Utils.delete(folder.toFile());
                }
            }
        } catch (IOException e) {
            throw unusable(e);
        }
        return current;
    }

    void release() {
        Utils.closeQuietly(lock, "the state directory's lock");
    }

    private SetupException inUse() {
        return new SetupException("another orchestrator is using " + root + ": give each its own --state-dir");
    }

    private SetupException unusable(IOException cause) {
        return new SetupException(
                "cannot use " + root + " (" + cause + "): choose a --state-dir that can be written", cause);
    }
}
