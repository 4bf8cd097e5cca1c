import probabilistic.UniformChoice;

/** The twin of Grid in examples/walk. Each point of the border is an end state of its own. */
public class Grid {
    static int x, y;

    public static void main(String[] arguments) {
        int n = Integer.parseInt(arguments[0]);
        x = n / 2;
        y = n / 2;
        while (x > 0 && x < n && y > 0 && y < n) {
            switch (UniformChoice.make(4)) {
                case 0:
                    x--;
                    break;
                case 1:
                    x++;
                    break;
                case 2:
                    y--;
                    break;
                default:
                    y++;
            }
        }
    }
}
