import ca.pfv.spmf.gui.CommandProcessor;
import java.lang.management.ManagementFactory;

/**
 * ALGORITHM INPUT OUTPUT SUPPORT RUNS LIMIT: runs SPMF several times in one JVM, and prints the CPU seconds
 * of each run on the mining thread. Gives up, with status 1, on a run that takes more than LIMIT of them.
 */
public class WarmSpmf {
    private static final long MINER = Thread.currentThread().getId();
    private static volatile double started = seconds();

    private static double seconds() {
        return ManagementFactory.getThreadMXBean().getThreadCpuTime(MINER) / 1e9;
    }

    public static void main(String[] given) throws Exception {
        new java.util.Timer(true).schedule(new java.util.TimerTask() {
            public void run() {
                if (seconds() - started > Double.parseDouble(given[5])) Runtime.getRuntime().halt(1);
            }
        }, 0, 100);
        for (int run = 0; run < Integer.parseInt(given[4]); run++) {
            started = seconds();
            CommandProcessor.runAlgorithm(given[0], given[1], given[2], new String[] {given[3]});
            System.out.println("\nseconds " + (seconds() - started));
        }
    }
}
