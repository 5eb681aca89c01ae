package minejudge;

import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.LongSupplier;

/** Writes the tape of one call, as docs/protocol.md gives it, or counts the lines that it runs. */
public final class Probe {
  private static final int MAX_BOARDS = 8;
  // While steps are skipped, their count is written at least this often.
  private static final int HEARTBEAT = 500;
  private static final int MAX_ITEMS = 40;
  private static final int LONGEST_VALUE = 600;
  private static final int DEEPEST_VALUE = 3;

  private record Watched(int number, char[][] board, char[][] before) {}

  private static Thread caller;
  private static Probe recording;
  private static Map<Integer, Long> runs;

  private final FileOutputStream tape = new FileOutputStream(".tape", true);
  private final List<Watched> boards = new ArrayList<>();
  private final Map<String, String> last = new HashMap<>();
  private final StringBuilder said = new StringBuilder();
  private final char[][] input;
  private final LongSupplier printedSoFar;
  private long stepsLeft = Long.parseLong(System.getenv("MINEJUDGE_MAX_STEPS"));
  private final long toSkip = Long.parseLong(System.getenv("MINEJUDGE_SKIPPED_STEPS"));
  private final List<String[]> calls = new ArrayList<>(); // While skipping: each, and its latest step.
  private long skipped;
  private long printed;
  private int born;

  private Probe(char[][] board, LongSupplier printedSoFar) throws IOException {
    this.input = copy(board);
    this.printedSoFar = printedSoFar;
    watch(board);
  }

  static void record(char[][] board, LongSupplier printedSoFar) throws IOException {
    caller = Thread.currentThread();
    recording = new Probe(board, printedSoFar);
  }

  /** Starts to count how often each line runs. */
  static Map<Integer, Long> count() {
    caller = Thread.currentThread();
    runs = new TreeMap<>();
    return runs;
  }

  public static void enter(String function, String names, Object[] values) {
    if (isRecording()) {
      recording.note("enter " + function, names, values);
    }
  }

  public static void step(int line, int column, String names, Object[] values) {
    if (runs != null && Thread.currentThread() == caller) {
      runs.merge(line, 1L, Long::sum);
    } else if (isRecording() && !recording.isSkipping() && recording.stepsLeft-- == 0) {
      recording.note("cut", "", new Object[0]);
      Runtime.getRuntime().halt(0);
    } else if (isRecording()) {
      recording.note("step " + line + " " + column, names, values);
    }
  }

  public static void leave() {
    if (isRecording()) {
      recording.note("leave", "", new Object[0]);
    }
  }

  public static int index(String axis, Object grid, int site, int value) {
    if (isRecording() && !recording.isSkipping()) {
      for (Watched watched : recording.boards) {
        if (watched.board == grid) {
          recording.said.append(axis + " " + watched.number + " " + site + " " + value + "\n");
        }
      }
    }
    return value;
  }

  private static boolean isRecording() {
    return recording != null && Thread.currentThread() == caller;
  }

  private boolean isSkipping() {
    return skipped < toSkip;
  }

  private void note(String head, String names, Object[] values) {
    boards.forEach(this::noteWrites);
    if (!isSkipping() && printedSoFar.getAsLong() != printed) {
      printed = printedSoFar.getAsLong();
      said.append("printed " + printed + "\n");
    }
    boolean wantsValues = !isSkipping() || (head.startsWith("enter") && stepsLeft > 0);
    StringBuilder event = new StringBuilder(head);
    String[] each = names.split(" ");
    for (int at = 0; at < values.length; at++) {
      Object value = values[at];
      String text = isABoard(value) ? "#" + watch((char[][]) value) : wantsValues ? shown(value) : "";
      if (!text.isEmpty()) {
        event.append('\t').append(each[at]);
        event.append(!isSkipping() && text.equals(last.put(each[at], text)) ? "" : "=" + text);
      }
    }
    if (isSkipping()) {
      skip(event + "\n");
    } else {
      said.append(event).append('\n');
    }
    try {
      tape.write(said.toString().getBytes(StandardCharsets.UTF_8));
    } catch (IOException error) {
      Runtime.getRuntime().halt(1);
    }
    said.setLength(0);
  }

  /** Keeps an event off the tape. After the last step to skip, it notes the calls that are open. */
  private void skip(String event) {
    if (event.startsWith("enter")) {
      calls.add(new String[] {event, ""});
    } else if (event.startsWith("leave")) {
      calls.remove(calls.size() - 1);
    } else {
      calls.get(calls.size() - 1)[1] = event;
      skipped++;
    }
    if (said.length() > 0 || skipped % HEARTBEAT == 0) {
      said.insert(0, "skipped " + skipped + "\n");
    }
    if (!isSkipping() && stepsLeft > 0) {
      calls.forEach(call -> said.append(call[0]).append(call[1]));
      said.append("start\n");
    }
  }

  private boolean isABoard(Object value) {
    return value instanceof char[][] rows
        && rows.length == input.length
        && Arrays.stream(rows).allMatch(row -> row != null && row.length == input[0].length);
  }

  private int watch(char[][] board) {
    for (Watched each : boards) {
      if (each.board == board) {
        return each.number;
      }
    }
    if (boards.size() == MAX_BOARDS) {
      boards.remove(1); // Forget the oldest board other than the argument.
    }
    Watched watched = new Watched(born, board, copy(input));
    boards.add(watched);
    said.append("board " + born + "\n");
    noteWrites(watched);
    return born++;
  }

  private void noteWrites(Watched watched) {
    for (int r = 0; r < input.length; r++) {
      char[] row = watched.board[r];
      boolean isChanged = row != null && !Arrays.equals(row, watched.before[r]);
      for (int c = 0; isChanged && c < Math.min(row.length, input[r].length); c++) {
        if (row[c] != watched.before[r][c]) {
          watched.before[r][c] = row[c];
          said.append("write " + watched.number + " " + r + " " + c + " " + (int) row[c] + "\n");
        }
      }
    }
  }

  private static char[][] copy(char[][] board) {
    return Arrays.stream(board).map(char[]::clone).toArray(char[][]::new);
  }

  private static String shown(Object value) {
    String text = shown(value, 0);
    char[] symbols = text.substring(0, Math.min(text.length(), LONGEST_VALUE)).toCharArray();
    for (int at = 0; at < symbols.length; at++) {
      symbols[at] = Character.isISOControl(symbols[at]) ? '?' : symbols[at];
    }
    return new String(symbols);
  }

  /** Formats a value without running the solution's code. One with no data gives no text. */
  private static String shown(Object value, int depth) {
    if (value == null || value instanceof Boolean || value instanceof Enum) {
      return value instanceof Enum<?> constant ? constant.name() : String.valueOf(value);
    }
    Class<?> type = value.getClass();
    if (depth > DEEPEST_VALUE || type.isSynthetic()) {
      return depth == 0 ? "" : "...";
    } else if (type.isArray()) {
      int length = Array.getLength(value);
      List<Object> first = new ArrayList<>();
      for (int at = 0; at < Math.min(length, MAX_ITEMS); at++) {
        first.add(Array.get(value, at));
      }
      return items(first, length, "[]", depth);
    } else if (!type.getName().startsWith("java.")) {
      return fields(value, depth);
    } else if (value instanceof Collection<?> all) {
      return items(all, all.size(), all instanceof Set ? "{}" : "[]", depth);
    } else if (value instanceof Map<?, ?> map) {
      return shown(map.entrySet(), depth);
    } else if (value instanceof Map.Entry<?, ?> entry) {
      return "(" + shown(entry.getKey(), depth + 1) + ", " + shown(entry.getValue(), depth + 1) + ")";
    } else if (value instanceof Character || value instanceof CharSequence) {
      return value instanceof Character ? "'" + value + "'" : "\"" + value + "\"";
    }
    return value instanceof Number ? value.toString() : "";
  }

  private static String items(Iterable<?> items, int count, String brackets, int depth) {
    StringJoiner text = new StringJoiner(", ", brackets.substring(0, 1), brackets.substring(1));
    int room = MAX_ITEMS;
    for (Object item : items) {
      if (room-- == 0 || text.length() >= LONGEST_VALUE) {
        break;
      }
      text.add(shown(item, depth + 1));
    }
    return (count > MAX_ITEMS ? text.add("... " + count + " in all") : text).toString();
  }

  private static String fields(Object value, int depth) {
    StringJoiner text = new StringJoiner(", ", "(", ")").setEmptyValue("");
    for (Field field : value.getClass().getDeclaredFields()) {
      if (!Modifier.isStatic(field.getModifiers()) && !field.isSynthetic() && field.trySetAccessible()) {
        try {
          text.add(field.getName() + "=" + shown(field.get(value), depth + 1));
        } catch (IllegalAccessException error) {
          return "";
        }
      }
    }
    return text.toString();
  }
}
