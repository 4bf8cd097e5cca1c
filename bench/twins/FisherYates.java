import probabilistic.UniformChoice;

/** The twin of FisherYates in examples/shuffle. */
public class FisherYates {
    static int[] result;

    public static void main(String[] arguments) {
        int n = Integer.parseInt(arguments[0]);
        int[] a = new int[n];
        for (int i = 0; i < n; i++) {
            a[i] = i;
        }
        for (int i = n - 1; i > 0; i--) {
            int j = UniformChoice.make(i + 1);
            int held = a[i];
            a[i] = a[j];
            a[j] = held;
        }
        result = a;
    }
}
