// Reads a number of keys. Prints the bucket count of a table that is reserved for them, and then those that a table
// grows through on its own.
#include <cstdio>
#include <unordered_set>

int main() {
    std::size_t keys = 0;
    if (std::scanf("%zu", &keys) != 1) return 1;
    std::unordered_set<std::size_t> reserved, growing;
    reserved.reserve(keys);
    std::printf("%zu\n", reserved.bucket_count());
    for (std::size_t key = 0; key < keys; key++) {
        const std::size_t before = growing.bucket_count();
        growing.insert(key);
        if (growing.bucket_count() != before) std::printf("%zu\n", growing.bucket_count());
    }
}
