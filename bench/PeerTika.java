import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.tika.io.TikaInputStream;
import org.apache.tika.metadata.Metadata;
import org.apache.tika.parser.AutoDetectParser;
import org.apache.tika.parser.ParseContext;
import org.apache.tika.parser.ocr.TesseractOCRConfig;
import org.apache.tika.sax.BodyContentHandler;

/** Keeps Tika warm: answers each line of input, a job, with the CPU time that it took. */
public class PeerTika {
  public static void main(String[] args) throws Exception {
    var parser = new AutoDetectParser();
    var noOcr = new TesseractOCRConfig();
    noOcr.setSkipOcr(true);
    var json = new ObjectMapper();
    // The threads that compile and collect garbage are not counted against it.
    var clock = ManagementFactory.getThreadMXBean();
    var jobs = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = jobs.readLine()) != null; ) {
      var job = json.readTree(line);
      var context = new ParseContext();
      if (!job.get("tool").asText().equals("ocr")) {
        context.set(TesseractOCRConfig.class, noOcr);
      }
      var metadata = new Metadata();
      long before = clock.getCurrentThreadCpuTime();
      try (var input = TikaInputStream.get(Path.of(job.get("input").asText()), metadata);
          var output = Files.newBufferedWriter(Path.of(job.get("output").asText()))) {
        parser.parse(input, new BodyContentHandler(output), metadata, context);
      }
      System.out.println("{\"cpu\":" + (clock.getCurrentThreadCpuTime() - before) + "}");
    }
  }
}
