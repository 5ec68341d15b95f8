import ca.pfv.spmf.gui.CommandProcessor;

/** Runs ALGORITHM INPUT OUTPUT SUPPORT again and again in one JVM, and prints the seconds of each run. */
public class WarmSpmf {
    public static void main(String[] arguments) throws Exception {
        while (true) {
            long started = System.nanoTime();
            CommandProcessor.runAlgorithm(arguments[0], arguments[1], arguments[2], new String[] {arguments[3]});
            System.out.println("\nseconds " + (System.nanoTime() - started) / 1e9);
            if (System.in.read() < 0) return;
        }
    }
}
