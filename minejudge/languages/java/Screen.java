package minejudge;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** The worker that screens repairs. docs/protocol.md describes its messages. */
public final class Screen {
  private static final long TICKS_PER_CELL = 300;
  private static final long SPARE_TICKS = 20_000;
  private static final Error TOO_LONG = new Error("too long");
  private static long ticksLeft;

  private Screen() {}

  public static void tick() {
    if (--ticksLeft < 0) {
      throw TOO_LONG;
    }
  }

  public static void main(String[] arguments) throws IOException {
    List<String> boards = Files.readAllLines(Path.of(".boards"));
    BufferedReader requests =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    PrintStream replies = System.out;
    System.setIn(InputStream.nullInputStream());
    System.setOut(new PrintStream(OutputStream.nullOutputStream()));
    System.setErr(System.out);
    for (String request; (request = requests.readLine()) != null; replies.flush()) {
      String[] words = request.split(" ");
      if (words[0].equals("load")) {
        replies.print("ready\n");
      } else if (words[0].equals("try")) {
        replies.print("passed " + passed(words[2], words[3], words[1], boards) + "\ndone\n");
      }
    }
    Runtime.getRuntime().halt(0);
  }

  private static int passed(String className, String name, String numbers, List<String> boards) {
    int count = 0;
    try {
      ticksLeft = 50 * SPARE_TICKS; // For static fields.
      Method method = Class.forName(className).getDeclaredMethod(name, char[][].class, int[].class);
      method.setAccessible(true);
      for (String number : numbers.split(",")) {
        if (!solves(method, boards.get(Integer.parseInt(number)).split(" "))) {
          break;
        }
        count++;
      }
    } catch (ReflectiveOperationException | LinkageError | VirtualMachineError error) {
      return count;
    }
    return count;
  }

  private static boolean solves(Method method, String[] words) throws ReflectiveOperationException {
    int[] click = {Integer.parseInt(words[0]), Integer.parseInt(words[1])};
    ticksLeft = SPARE_TICKS + TICKS_PER_CELL * words[2].length();
    boolean isStatic = Modifier.isStatic(method.getModifiers());
    Object owner = isStatic ? null : Driver.instance(method.getDeclaringClass());
    return method.invoke(owner, board(words[2]), click) instanceof char[][] answer
        && Arrays.deepEquals(answer, board(words[3]));
  }

  private static char[][] board(String text) {
    return Arrays.stream(text.split("/")).map(String::toCharArray).toArray(char[][]::new);
  }
}
