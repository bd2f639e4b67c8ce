import java.io.StringReader;
import java.nio.file.*;
import java.util.List;
import org.apache.lucene.analysis.*;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.analysis.synonym.*;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.search.*;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.util.QueryBuilder;

/** Takes files of documents, queries and synonyms. Prints the line numbers of each query's hits. */
public class Search {
    public static void main(String[] files) throws Exception {
        var directory = new ByteBuffersDirectory();
        try (var writer = new IndexWriter(directory, new IndexWriterConfig(new EnglishAnalyzer()))) {
            for (String text : Files.readAllLines(Path.of(files[0])))
                writer.addDocument(List.of(new TextField("text", text, Field.Store.NO)));
        }
        var parser = new SolrSynonymParser(true, true, new EnglishAnalyzer());
        parser.parse(new StringReader(Files.readString(Path.of(files[2]))));
        SynonymMap rules = parser.build();
        var builder = new QueryBuilder(new AnalyzerWrapper(Analyzer.GLOBAL_REUSE_STRATEGY) {
            protected Analyzer getWrappedAnalyzer(String field) {
                return new EnglishAnalyzer();
            }

            protected TokenStreamComponents wrapComponents(String field, TokenStreamComponents own) {
                if (rules.fst == null) return own;
                var expanded = new SynonymGraphFilter(own.getTokenStream(), rules, false);
                return new TokenStreamComponents(own.getSource(), expanded);
            }
        });
        var searcher = new IndexSearcher(DirectoryReader.open(directory));
        for (String query : Files.readAllLines(Path.of(files[1]))) {
            for (ScoreDoc hit : searcher.search(builder.createBooleanQuery("text", query), 10).scoreDocs)
                System.out.print(hit.doc + " ");
            System.out.println();
        }
    }
}
