// The twin of Grid in examples/walk.
dtmc

const int n;

formula inside = x > 0 & x < n & y > 0 & y < n;

module walk
	x : [0..n] init floor(n / 2);
	y : [0..n] init floor(n / 2);

	[] inside -> 1/4 : (x' = x - 1) + 1/4 : (x' = x + 1) + 1/4 : (y' = y - 1) + 1/4 : (y' = y + 1);
	[] !inside -> true;
endmodule
