// One run of the validator: its text so far, its sites, and the report that problem/drawn/report.rs reads.
#pragma once
#include <csignal>

#include "banrye_site.h"

namespace banrye {

// The letters are those of the report.
enum class End : char { Finished = 'F', Refused = 'R', TooLong = 'L' };

inline std::string decimal(Wide value) {
    return value < 0 ? std::to_string((long long)value) : std::to_string(Word(value));
}

struct Run {
    Order order;
    History history;
    std::string text = order.input;
    // How much of `text` the validator has read.
    size_t at = 0;
    // In the order of their first reads.
    std::vector<Site *> sites;
    Word reads = 0, amount = 0, checks = 0;
    // One bit for each message of a condition that has held, by its hash.
    Word kinds_of_checks = 0;
    Site *last_text = nullptr;
    bool is_ending = false, has_ended = false;
    std::string choices;

    Site *find(Word key) const {
        for (Site *site : sites) {
            if (site->key == key) return site;
        }
        return nullptr;
    }

    // Digits in a name are taken for an index.
    Site &site_at(int line, const char *name, Kind kind) {
        Word key = mix(Word(line), Word(kind));
        for (; *name; name++) {
            if (*name < '0' || *name > '9') key = key * 31 + (unsigned char)*name;
        }
        // So many come only from names that are made of values.
        const size_t most_sites = 200;
        Site *site = find(key);
        if (!site && sites.size() >= most_sites) return *sites.back();
        if (site) return *site;
        site = new Site();
        site->key = key;
        site->kind = kind;
        site->style = order.usual;
        site->style.seed = mix(order.usual.seed, key);
        for (SiteOrder &listed : order.sites) {
            if (listed.key == key) static_cast<SiteOrder &>(*site) = std::move(listed);
        }
        sites.push_back(site);
        return *site;
    }

    void list_choice(const Site &site, size_t start, Wide low, Wide high) {
        if (reads > order.most_choices) return;
        size_t index = 0;
        while (sites[index] != &site) index++;
        for (const Wide number : {Wide(index), Wide(start), Wide(at), low, high}) choices += decimal(number) + ' ';
    }

    static void print_text(const std::string &text) {
        std::printf("%llu ", Word(text.size()));
        std::fwrite(text.data(), 1, text.size(), stdout);
    }

    void report(End end) const {
        std::printf("\nbanrye-report %c %llu %llu %d %llu ", char(end), amount, reads + checks,
                    __builtin_popcountll(kinds_of_checks), Word(sites.size()));
        for (const Site *site : sites) {
            std::printf("%llu %c %llu %llu %llu %s %s ", site->key, char(site->kind), site->reads, site->amount,
                        site->last_read, decimal(site->least_low).c_str(), decimal(site->greatest_high).c_str());
            print_text(site->pattern.source);
            print_text(site->hint);
            print_text(site->letters());
            std::printf("%llu ", Word(site->lists.size()));
            for (const List &list : site->lists) {
                std::printf("%llu %llu %s %s ", list.reads, list.amount, decimal(list.low).c_str(), decimal(list.high).c_str());
            }
        }
        const bool lists_choices = reads <= order.most_choices;
        print_text(end == End::Finished || lists_choices ? text : "");
        print_text(lists_choices ? choices : "");
        std::fflush(stdout);
    }

    [[noreturn]] void stop(End end) const {
        report(end);
        std::_Exit(0);
    }

    // A probe only measures how much is read, so it goes on where a condition fails.
    void check(bool holds, const char *message) {
        if (!holds && order.mode != Mode::Probe) stop(End::Refused);
        checks++;
        Word hash = 0;
        for (int index = 0; index < 24 && message[index]; index++) hash = hash * 31 + (unsigned char)message[index];
        kinds_of_checks |= 1ULL << mix(0, hash) % 64;
    }
};

inline Run &run();

inline Run *start_run() {
    Run *started = new Run();
    std::atexit([] { run().report(run().has_ended ? End::Finished : End::Refused); });
    // Validators also refuse by `assert` and by exceptions, and they may crash on what they did not expect.
    for (const int crash : {SIGABRT, SIGFPE, SIGSEGV}) std::signal(crash, [](int) { run().stop(End::Refused); });
    return started;
}

inline Run &run() {
    static Run *const only = start_run();
    return *only;
}

}  // namespace banrye
