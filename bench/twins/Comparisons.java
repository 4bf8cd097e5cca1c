import probabilistic.UniformChoice;

/** The twin of Comparisons in examples/quicksort. */
public class Comparisons {
    static int comparisons;

    public static void main(String[] arguments) {
        int n = Integer.parseInt(arguments[0]);
        int[] a = new int[n];
        for (int i = 0; i < n; i++) {
            a[i] = n - i;
        }
        sort(a, 0, n);
    }

    static void sort(int[] a, int from, int to) {
        if (to - from < 2) {
            return;
        }
        int split = partition(a, from, to);
        sort(a, from, split);
        sort(a, split + 1, to);
    }

    // This has a method of its own since JPF keeps dead locals in its states.
    static int partition(int[] a, int from, int to) {
        int last = to - 1;
        swap(a, from + UniformChoice.make(to - from), last);
        int split = from;
        for (int i = from; i < last; i++) {
            if (less(a[i], a[last])) {
                swap(a, i, split++);
            }
        }
        swap(a, split, last);
        return split;
    }

    static void swap(int[] a, int i, int j) {
        int held = a[i];
        a[i] = a[j];
        a[j] = held;
    }

    static boolean less(int a, int b) {
        comparisons++;
        return a < b;
    }
}
