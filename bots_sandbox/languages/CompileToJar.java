import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import javax.lang.model.element.Element;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * Usage: java CompileToJar.java JAR ENTRY INPUT...
 *
 * An input is a source, a library's jar, or a folder of resources with a final slash.
 * Plain javac would make a folder for each package, and the sandbox lets nothing make folders.
 * It would also refuse a public class in a file that a browser has renamed.
 */
class CompileToJar {
    static final Map<String, ByteArrayOutputStream> classes = new TreeMap<>();
    static String mainClass;

    public static void main(String[] arguments) throws Exception {
        String entry = arguments[1];
        List<Source> sources = new ArrayList<>();
        List<File> libraries = new ArrayList<>();
        List<String> classPath = new ArrayList<>();
        for (String input : List.of(arguments).subList(2, arguments.length)) {
            if (input.toLowerCase().endsWith(".jar")) libraries.add(new File(input));
            if (input.toLowerCase().endsWith(".java")) sources.add(new Source(input));
            else classPath.add(input);
        }

        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        var files = compiler.getStandardFileManager(null, null, null);
        files.setLocation(StandardLocation.CLASS_PATH, libraries);
        // Otherwise the first + of strings generates classes, on the bot's clock and in every game.
        var options = List.of("-proc:none", "-XDstringConcat=inline", "-Xmaxerrs", "20");
        var task = (JavacTask) compiler.getTask(null, new InMemory(files), null, options, null, sources);
        task.addTaskListener(new TaskListener() {
            @Override public void finished(TaskEvent event) {
                if (event.getKind() != TaskEvent.Kind.ANALYZE || mainClass != null) return;
                if (!event.getSourceFile().getName().equals(entry) || event.getTypeElement() == null) return;
                for (Element member : event.getTypeElement().getEnclosedElements()) {
                    if (member.getSimpleName().contentEquals("main")) {
                        mainClass = event.getTypeElement().getQualifiedName().toString();
                    }
                }
            }
        });
        if (!task.call()) System.exit(1);
        if (mainClass == null) {
            System.err.println(entry + ": error: no top-level class in this file has a main method");
            System.exit(1);
        }
        writeJar(arguments[0], classPath);
    }

    static void writeJar(String path, List<String> others) throws Exception {
        // The jar will lie one folder below the program's own files.
        StringBuilder classPath = new StringBuilder("../");
        for (String other : others) {
            classPath.append(' ').append(new URI(null, null, "../" + other, null).toASCIIString());
        }
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, mainClass);
        manifest.getMainAttributes().put(Attributes.Name.CLASS_PATH, classPath.toString());
        try (var jar = new JarOutputStream(new FileOutputStream(path), manifest)) {
            for (var compiled : classes.entrySet()) {
                jar.putNextEntry(new JarEntry(compiled.getKey().replace('.', '/') + ".class"));
                compiled.getValue().writeTo(jar);
            }
        }
    }

    static class Source extends SimpleJavaFileObject {
        final String path;

        Source(String path) {
            super(Path.of(path).toUri(), Kind.SOURCE);
            this.path = path;
        }

        @Override public String getName() { return path; }

        @Override public CharSequence getCharContent(boolean lenient) throws IOException {
            return Files.readString(Path.of(path));
        }

        @Override public boolean isNameCompatible(String name, Kind kind) {
            return !name.endsWith("-info") || super.isNameCompatible(name, kind);
        }
    }

    static class InMemory extends ForwardingJavaFileManager<JavaFileManager> {
        InMemory(JavaFileManager files) { super(files); }

        @Override public JavaFileObject getJavaFileForOutput(
                Location location, String name, JavaFileObject.Kind kind, FileObject source) {
            return new SimpleJavaFileObject(URI.create("memory:///class"), kind) {
                @Override public OutputStream openOutputStream() {
                    return classes.computeIfAbsent(name, key -> new ByteArrayOutputStream());
                }
            };
        }
    }
}
