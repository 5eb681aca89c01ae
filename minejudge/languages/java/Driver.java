package minejudge;

import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The worker for a Java solution. docs/protocol.md describes its messages. */
public final class Driver implements Runnable {
  private static final long LEAST_STACK = 2L << 20;
  private static final long MAX_STACK = 1000L << 20;
  private static final long STACK_PER_CELL = 512;
  private static final int KEPT_BYTES = Integer.parseInt(System.getenv("MINEJUDGE_KEPT_BYTES"));
  private static final Set<String> CALLS = Set.of("solve ", "time ", "record ", "count ");
  private static final double NOTICEABLE = 1e-3;
  private static final int OUT_OF_MEMORY_STATUS = 211;
  private static final int SIDE = 200; // Of the calibration's grid.

  private final BufferedReader requests =
      new BufferedReader(
          new InputStreamReader(new FileInputStream(FileDescriptor.in), StandardCharsets.UTF_8));
  private final OutputStream replies = new FileOutputStream(FileDescriptor.out);
  private final Prints prints = new Prints();
  private final StringBuilder said = new StringBuilder();
  private final String className;
  private final String methodName;
  private final String fileName;
  private Method method;
  private String request = "";
  private long stackSize = LEAST_STACK;
  private boolean[] grid;
  private int[] stack;

  private Driver(String className, String methodName, String fileName) {
    this.className = className;
    this.methodName = methodName;
    this.fileName = fileName;
  }

  public static void main(String[] arguments) throws InterruptedException {
    Driver driver = new Driver(arguments[0], arguments[1], arguments[2]);
    PrintStream stream = new PrintStream(driver.prints, true, StandardCharsets.UTF_8);
    System.setOut(stream);
    System.setErr(stream);
    System.setIn(InputStream.nullInputStream());
    while (driver.request != null) {
      Thread thread = new Thread(null, driver, "solution", driver.stackSize);
      thread.start();
      thread.join();
    }
    Runtime.getRuntime().halt(0);
  }

  /** Answers requests. Returns early, with one unanswered, if a board needs a larger stack. */
  @Override
  public void run() {
    try {
      for (; request != null; request = requests.readLine()) {
        if (CALLS.contains(request.substring(0, request.indexOf(' ') + 1))) {
          long needed = Math.min(MAX_STACK, STACK_PER_CELL * request.length());
          if (needed > stackSize) {
            stackSize = Math.min(MAX_STACK, 2 * needed);
            return;
          }
          answer(request.split(" "));
        } else if (request.equals("calibrate")) {
          calibrate();
        } else if (request.equals("load")) {
          load();
        }
        replies.write(said.toString().getBytes(StandardCharsets.UTF_8));
        said.setLength(0);
      }
    } catch (IOException | OutOfMemoryError error) {
      Runtime.getRuntime().halt(error instanceof IOException ? 1 : OUT_OF_MEMORY_STATUS);
    }
  }

  private void load() throws IOException {
    replies.write("loading 0\n".getBytes(StandardCharsets.UTF_8));
    try {
      method = Class.forName(className).getDeclaredMethod(methodName, char[][].class, int[].class);
      method.setAccessible(true);
      prints.collect();
      said.append("ready\n");
    } catch (ReflectiveOperationException error) {
      say("refused", "it must be declared as char[][] updateBoard(char[][] board, int[] click)");
    } catch (LinkageError | VirtualMachineError error) {
      say("refused", describe(error.getCause() == null ? error : error.getCause()));
    }
  }

  private void answer(String[] words) throws IOException {
    int[] click = {Integer.parseInt(words[1]), Integer.parseInt(words[2])};
    String[] rows = words[3].split("/");
    char[][] board = new char[rows.length][];
    for (int r = 0; r < rows.length; r++) {
      board[r] = rows[r].toCharArray();
    }
    Map<Integer, Long> runs = words[0].equals("count") ? Probe.count() : Map.of();
    if (words[0].equals("record")) {
      Probe.record(board, () -> prints.size);
    }
    boolean isTimed = words[0].equals("time");
    double waited = isTimed ? secondsWaited() : 0;
    long start = System.nanoTime();
    Object answer = null;
    Throwable thrown = null;
    try {
      boolean isStatic = Modifier.isStatic(method.getModifiers());
      answer = method.invoke(isStatic ? null : instance(method.getDeclaringClass()), board, click);
    } catch (InvocationTargetException error) {
      thrown = error.getCause();
    } catch (ReflectiveOperationException | VirtualMachineError error) {
      thrown = error;
    }
    double seconds = (System.nanoTime() - start) * 1e-9;
    if (isTimed) {
      sayClocks(seconds, secondsWaited() - waited);
    }
    if (seconds > NOTICEABLE) {
      say("took", Double.toString(seconds));
    }
    for (Map.Entry<Integer, Long> line : runs.entrySet()) {
      say("line-time", line.getKey() + " " + line.getValue() + " ");
    }
    if (prints.size > 0) {
      say("printed " + prints.size, prints.collect());
    }
    if (thrown == null) {
      sayBoard(answer);
    } else {
      sayFault(thrown);
    }
  }

  /** Makes an instance for one call. An inner class needs an instance of the outer one first. */
  static Object instance(Class<?> type) throws ReflectiveOperationException {
    if (type.isMemberClass() && !Modifier.isStatic(type.getModifiers())) {
      Constructor<?> constructor = type.getDeclaredConstructor(type.getEnclosingClass());
      constructor.setAccessible(true);
      return constructor.newInstance(instance(type.getEnclosingClass()));
    }
    Constructor<?> constructor = type.getDeclaredConstructor();
    constructor.setAccessible(true);
    return constructor.newInstance();
  }

  private void sayBoard(Object answer) {
    if (!(answer instanceof char[][] rows) || Arrays.asList(rows).contains(null)) {
      String what = answer instanceof char[][] ? "a row that is null" : "null or no char[][]";
      say("malformed", "returned " + what + " instead of the board");
      return;
    }
    said.append("board ");
    for (int r = 0; r < rows.length; r++) {
      said.append(r == 0 ? "" : "/");
      for (char cell : rows[r]) {
        switch (cell) {
          case '/' -> said.append("%2F");
          case '%' -> said.append("%25");
          case '\n' -> said.append("%0A");
          default -> said.append(cell);
        }
      }
    }
    said.append('\n');
  }

  private void sayFault(Throwable error) {
    String kind = "other";
    if (error instanceof IndexOutOfBoundsException) {
      kind = "index";
    } else if (error instanceof StackOverflowError) {
      kind = "stack";
    } else if (error instanceof OutOfMemoryError) {
      kind = "memory";
    }
    String guards = System.getenv().getOrDefault("MINEJUDGE_GUARDS", "");
    String guard = error instanceof java.net.SocketException ? "network" : "files";
    if (guards.contains(guard) && error.toString().matches("(?s).*(Permission |Access)[dD]enied.*")) {
      say("denied", guard);
    }
    say("fault " + kind, describe(error));
  }

  /** Describes an error, and sends its line in the user's file if it has one. */
  private String describe(Throwable error) {
    String words = error.getClass().getSimpleName();
    if (error.getMessage() != null) {
      words += ": " + error.getMessage().substring(0, Math.min(500, error.getMessage().length()));
    }
    String helper = "";
    for (StackTraceElement frame : error.getStackTrace()) {
      if (fileName.equals(frame.getFileName()) && frame.getLineNumber() > 0) {
        say("line", Integer.toString(frame.getLineNumber()));
        return helper.isEmpty() ? words + " (line " + frame.getLineNumber() + ")" : helper + words;
      }
      boolean isTheUsers = frame.getModuleName() == null && !frame.getClassName().startsWith("minejudge.");
      if (helper.isEmpty() && isTheUsers && frame.getLineNumber() > 0) {
        helper = "in " + frame.getFileName() + ", line " + frame.getLineNumber() + ": ";
      }
    }
    return words;
  }

  private void say(String word, String text) {
    said.append(word).append(' ').append(text.replace("%", "%25").replace("\n", "%0A"));
    said.append('\n');
  }

  /** The collector's threads work for the solution, so its time is not its own thread's CPU time. */
  private void sayClocks(double wall, double waited) {
    said.append(String.format(Locale.ROOT, "clocks %.9f 0 %.9f 1 0\n", wall, Math.max(0, waited)));
  }

  /** How long this thread has waited for a core, or 0 if the system does not tell. */
  private static double secondsWaited() {
    try (InputStream file = new FileInputStream("/proc/thread-self/schedstat")) {
      String text = new String(file.readAllBytes(), StandardCharsets.US_ASCII);
      return Long.parseLong(text.split(" ")[1]) * 1e-9;
    } catch (IOException error) {
      return 0;
    }
  }

  /** A fixed piece of work, much like a solution's. Reports are compared through it. */
  private void calibrate() {
    if (grid == null) {
      grid = new boolean[SIDE * SIDE];
      stack = new int[SIDE * SIDE];
      for (int round = 0; round < 40; round++) { // Until the JIT has compiled it.
        fill();
      }
    }
    double waited = secondsWaited();
    long start = System.nanoTime();
    fill();
    sayClocks((System.nanoTime() - start) * 1e-9, secondsWaited() - waited);
    said.append("done\n");
  }

  private void fill() {
    Arrays.fill(grid, false);
    stack[0] = 0;
    for (int height = 1; height > 0; ) {
      height = visit(stack[height - 1], height - 1);
    }
  }

  private int visit(int cell, int height) {
    for (int r = cell / SIDE - 1; r <= cell / SIDE + 1; r++) {
      for (int c = cell % SIDE - 1; c <= cell % SIDE + 1; c++) {
        if (r >= 0 && r < SIDE && c >= 0 && c < SIDE && !grid[r * SIDE + c]) {
          grid[r * SIDE + c] = true;
          stack[height++] = r * SIDE + c;
        }
      }
    }
    return height;
  }

  /** Writes prints straight to the judge's file, so that they survive a kill. */
  private static final class Prints extends OutputStream {
    private final FileOutputStream file = new FileOutputStream(FileDescriptor.err);
    private final ByteArrayOutputStream head = new ByteArrayOutputStream();
    private long size;

    @Override
    public void write(int symbol) throws IOException {
      write(new byte[] {(byte) symbol}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int start, int length) throws IOException {
      head.write(bytes, start, Math.min(length, KEPT_BYTES - head.size()));
      size += length;
      file.write(bytes, start, length);
    }

    /** The start of what was printed since the last time. */
    synchronized String collect() throws IOException {
      String text = head.toString(StandardCharsets.UTF_8);
      head.reset();
      size = 0;
      file.getChannel().truncate(0);
      return text;
    }
  }
}
