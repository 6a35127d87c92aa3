package dev.rollstream.orchestrator.stream;

import java.util.Map;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.Cache;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.WriteBufferManager;

/** Gives all stores one budget outside the heap. By default each of a partition's two stores may take 98 MiB. */
public final class SharedStoreMemory implements RocksDBConfigSetter {
    private static final long ALL_BYTES = 128L << 20;
    private static final long WRITE_BUFFERS_BYTES = 96L << 20;
    private static final long ONE_WRITE_BUFFER_BYTES = 4L << 20;
    private static final int SHARD_BITS = 2;
    private static final double INDEX_AND_FILTER_SHARE = 0.2;

    /** With RocksDB's 4, a large store rewrites much of itself after each small write buffer. */
    private static final int SORTED_RUNS = 10;

    static {
        RocksDB.loadLibrary();
    }

    /** A large file's index and filter must fit in one shard, and outlast the data blocks there. */
    private static final Cache CACHE = new LRUCache(ALL_BYTES, SHARD_BITS, false, INDEX_AND_FILTER_SHARE);

    private static final WriteBufferManager WRITE_BUFFERS = new WriteBufferManager(WRITE_BUFFERS_BYTES, CACHE);

    @Override
    public void setConfig(String storeName, Options options, Map<String, Object> configs) {
        var table = (BlockBasedTableConfig) options.tableFormatConfig();
        table.setBlockCache(CACHE).setCacheIndexAndFilterBlocks(true).setPinL0FilterAndIndexBlocksInCache(true);
        options.setTableFormatConfig(table);
        options.setWriteBufferManager(WRITE_BUFFERS);
        options.setWriteBufferSize(ONE_WRITE_BUFFER_BYTES);
        // Most reads are of an object that is new, or was last written long ago.
        options.setMemtablePrefixBloomSizeRatio(0.02);
        options.setMemtableWholeKeyFiltering(true);
        options.setOptimizeFiltersForHits(false);
        options.setLevel0FileNumCompactionTrigger(SORTED_RUNS);
    }

    /** The budget lasts as long as the process. */
    @Override
    public void close(String storeName, Options options) {}
}
