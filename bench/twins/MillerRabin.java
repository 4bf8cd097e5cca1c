import probabilistic.UniformChoice;

/** The twin of IsPrime in examples/millerrabin. */
public class MillerRabin {
    static boolean result;

    public static void main(String[] arguments) {
        result = isPrime(Integer.parseInt(arguments[0]), Integer.parseInt(arguments[1]));
    }

    static boolean isPrime(int n, int rounds) {
        if (n < 4) {
            return n == 2 || n == 3;
        }
        if (n % 2 == 0) {
            return false;
        }
        int d = n - 1, s = 0;
        while (d % 2 == 0) {
            d /= 2;
            s++;
        }
        for (int round = 0; round < rounds; round++) {
            if (witness(2 + UniformChoice.make(n - 3), d, s, n)) {
                return false;
            }
        }
        return true;
    }

    static boolean witness(long a, int d, int s, int n) {
        long x = powMod(a, d, n);
        if (x == 1 || x == n - 1) {
            return false;
        }
        for (int i = 1; i < s; i++) {
            x = x * x % n;
            if (x == n - 1) {
                return false;
            }
        }
        return true;
    }

    static long powMod(long base, int exp, int mod) {
        long result = 1;
        for (; exp > 0; exp >>= 1) {
            if ((exp & 1) == 1) {
                result = result * base % mod;
            }
            base = base * base % mod;
        }
        return result;
    }
}
