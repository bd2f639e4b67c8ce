"""Whether Lucene's own parser loads a synonyms file, behind its standard and English analysers.

Usage: python -m scripts.evaluations.lucene SYNONYMS.txt

It needs a JDK, and Debian's liblucene8-java or another folder of Lucene's jars.
"""

import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

PROGRAM = """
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
            for (String line : text.split("\\n"))
                if (!loads(analyzer, line)) System.out.println(name + " refuses: " + line);
        }
        System.exit(isSound ? 0 : 1);
    }
}
"""


def main(synonyms: Path, jars: Path = Path("/usr/share/java")) -> None:
    found = [sorted(jars.glob(f"lucene-{name}-[89]*.jar")) for name in ("core", "analy*-common")]
    if not all(found):
        raise SystemExit(f"{jars} lacks Lucene. Run `apt install liblucene8-java`, or give --jars.")
    with TemporaryDirectory() as folder:
        (source := Path(folder, "Load.java")).write_text(PROGRAM)
        path = os.pathsep.join(str(own[-1]) for own in found)
        raise SystemExit(subprocess.run(["java", "-cp", path, source, synonyms]).returncode)


if __name__ == "__main__":
    typer.run(main)
