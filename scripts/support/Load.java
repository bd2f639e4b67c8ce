import java.io.StringReader;
import java.nio.file.*;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.analysis.synonym.SolrSynonymParser;

public class Load {
    static boolean loads(Analyzer analyzer, String text) throws Exception {
        try {
            SolrSynonymParser parser = new SolrSynonymParser(true, true, analyzer);
            parser.parse(new StringReader(text));
            parser.build();
            return true;
        } catch (java.text.ParseException error) {
            return false;
        }
    }

    public static void main(String[] arguments) throws Exception {
        String text = Files.readString(Path.of(arguments[0]));
        boolean isSound = true;
        for (Analyzer analyzer : new Analyzer[] {new StandardAnalyzer(), new EnglishAnalyzer()}) {
            String name = analyzer.getClass().getSimpleName();
            if (loads(analyzer, text)) {
                System.out.println(name + " loads all " + text.lines().count() + " lines");
                continue;
            }
            isSound = false;
            for (String line : text.split("\n"))
                if (!loads(analyzer, line)) System.out.println(name + " refuses: " + line);
        }
        System.exit(isSound ? 0 : 1);
    }
}
