import java.io.File;
import java.io.FileOutputStream;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.formats.RDFXMLDocumentFormat;
import org.semanticweb.owlapi.formats.TurtleDocumentFormat;
import org.semanticweb.owlapi.model.OWLOntology;
import org.semanticweb.owlapi.profiles.OWL2DLProfile;

/**
 * Loads each file with the OWL API, the library under Protégé. Prints its OWL 2 DL violations,
 * and saves it again beside the original as NAME.saved.owl and NAME.saved.ttl.
 */
public class OwlApi {
    public static void main(String[] files) throws Exception {
        for (String file : files) {
            OWLOntology ontology =
                OWLManager.createOWLOntologyManager().loadOntologyFromOntologyDocument(new File(file));
            new OWL2DLProfile().checkOntology(ontology).getViolations().forEach(System.out::println);
            ontology.getFormat().getOntologyLoaderMetaData().ifPresent(
                loaded -> loaded.getUnparsedTriples().forEach(System.out::println));
            try (var xml = new FileOutputStream(file + ".saved.owl");
                 var turtle = new FileOutputStream(file + ".saved.ttl")) {
                ontology.saveOntology(new RDFXMLDocumentFormat(), xml);
                ontology.saveOntology(new TurtleDocumentFormat(), turtle);
            }
        }
    }
}
