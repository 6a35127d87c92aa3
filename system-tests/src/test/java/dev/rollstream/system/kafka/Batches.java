package dev.rollstream.system.kafka;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.record.CompressionType;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.FetchRequest;
import org.apache.kafka.common.requests.FetchResponse;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.utils.Utils;

/** Looks at a topic as it comes over the wire, since Kafka's consumer hides how it is compressed. */
public final class Batches {
    /** All that KafkaJS can decode. It decodes aborted batches too, before it drops them. */
    public static final List<CompressionType> PORTABLE = List.of(CompressionType.NONE, CompressionType.GZIP);

    /** The last that KafkaJS speaks. */
    private static final short FETCH_VERSION = 11;

    private Batches() {}

    /** Of all that a new subscriber is sent. */
    public static Set<CompressionType> codecs(String broker, String topic) throws Exception {
        Set<CompressionType> codecs = EnumSet.noneOf(CompressionType.class);
        try (var admin = Admin.create(Map.<String, Object>of("bootstrap.servers", broker))) {
            var description =
                    admin.describeTopics(List.of(topic)).allTopicNames().get();
            for (var found : description.get(topic).partitions()) {
                var partition = new TopicPartition(topic, found.partition());
                long start = admin.listOffsets(Map.of(partition, OffsetSpec.earliest()))
                        .partitionResult(partition)
                        .get()
                        .offset();
                for (long offset = start, asked = -1; offset > asked; ) {
                    asked = offset;
                    for (var batch : FetchResponse.recordsOrFail(fetch(broker, partition, offset)
                                    .data()
                                    .responses()
                                    .get(0)
                                    .partitions()
                                    .get(0))
                            .batches()) {
                        codecs.add(batch.compressionType());
                        offset = batch.nextOffset();
                    }
                }
            }
        }
        return codecs;
    }

    private static FetchResponse fetch(String broker, TopicPartition partition, long offset) throws IOException {
        var header = new RequestHeader(ApiKeys.FETCH, FETCH_VERSION, "batches", 1);
        var wanted = new FetchRequest.PartitionData(Uuid.ZERO_UUID, offset, 0, 1 << 20, Optional.empty());
        byte[] request = Utils.toArray(FetchRequest.Builder.forConsumer(FETCH_VERSION, 0, 0, Map.of(partition, wanted))
                .build(FETCH_VERSION)
                .serializeWithHeader(header));
        URI address = URI.create("kafka://" + broker);
        try (var socket = new Socket(address.getHost(), address.getPort())) {
            var out = new DataOutputStream(socket.getOutputStream());
            out.writeInt(request.length);
            out.write(request);
            var in = new DataInputStream(socket.getInputStream());
            var response = (FetchResponse)
                    AbstractResponse.parseResponse(ByteBuffer.wrap(in.readNBytes(in.readInt())), header);
            response.errorCounts().keySet().forEach(error -> error.maybeThrow());
            return response;
        }
    }
}
