// Passes both samples, and has a fault.
#include <bits/stdc++.h>
using namespace std;

int main() {
    int n, k;
    cin >> n >> k;
    vector<int> a(n);
    for (int &x : a) cin >> x;
    int window = 0;
    long long best = 0;
    for (int i = 0; i < n; i++) {
        if (i >= k) window -= a[i - k];
        window += a[i];
        best = max<long long>(best, window);
    }
    cout << best << "\n";
}
