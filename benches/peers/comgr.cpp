// The jobs of the headline benchmark, done through AMD's comgr.
//
// usage: comgr JOB FILE < LAYOUT        JOB is lookup, names or fields
//
// comgr cannot find the bundles of a library or list their targets, so LAYOUT tells it: a line
// for each bundle, with its offset and then its ISA names. The output is a count that shows the
// work was done, and the CPU seconds of the job alone.

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <iostream>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>

#if __has_include(<amd_comgr/amd_comgr.h>)
#include <amd_comgr/amd_comgr.h>
#else
#include <amd_comgr.h>
#endif

namespace {

using Node = amd_comgr_metadata_node_t;

// What rocprofiler-sdk passes: enough for any entry table.
constexpr size_t kTablePrefix = 4096;

void check(amd_comgr_status_t status) {
  if (status == AMD_COMGR_STATUS_SUCCESS) return;
  std::fprintf(stderr, "comgr failed with status %d\n", status);
  std::exit(1);
}

std::string text(Node node) {
  size_t size;
  check(amd_comgr_get_metadata_string(node, &size, nullptr));
  std::string value(size - 1, '\0');
  check(amd_comgr_get_metadata_string(node, &size, value.data()));
  return value;
}

Node child(Node map, const char* key) {
  Node value;
  check(amd_comgr_metadata_lookup(map, key, &value));
  return value;
}

template <typename Visit>
void for_each_item(Node list, Visit visit) {
  size_t count;
  check(amd_comgr_get_metadata_list_size(list, &count));
  for (size_t index = 0; index < count; index++) {
    Node item;
    check(amd_comgr_index_list_metadata(list, index, &item));
    visit(item);
    amd_comgr_destroy_metadata(item);
  }
}

// Reads every key and value below `node`, and counts the arguments.
void read_all(Node node, size_t* arguments) {
  amd_comgr_metadata_kind_t kind;
  check(amd_comgr_get_metadata_kind(node, &kind));
  if (kind == AMD_COMGR_METADATA_KIND_STRING) {
    text(node);
  } else if (kind == AMD_COMGR_METADATA_KIND_LIST) {
    for_each_item(node, [&](Node item) { read_all(item, arguments); });
  } else if (kind == AMD_COMGR_METADATA_KIND_MAP) {
    auto read_pair = [](Node key, Node value, void* arguments) {
      *static_cast<size_t*>(arguments) += text(key) == ".value_kind";
      read_all(value, static_cast<size_t*>(arguments));
      return AMD_COMGR_STATUS_SUCCESS;
    };
    check(amd_comgr_iterate_map_metadata(node, read_pair, arguments));
  }
}

size_t map_names(Node root) {
  std::unordered_map<std::string, std::string> names;
  Node kernels = child(root, "amdhsa.kernels");
  for_each_item(kernels, [&](Node kernel) {
    Node symbol = child(kernel, ".symbol"), name = child(kernel, ".name");
    names.emplace(text(symbol), text(name));
    amd_comgr_destroy_metadata(symbol);
    amd_comgr_destroy_metadata(name);
  });
  amd_comgr_destroy_metadata(kernels);
  return names.size();
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const std::string job = argv[1];
  const std::clock_t start = std::clock();
  const int file = open(argv[2], O_RDONLY);
  const auto* bytes = static_cast<const char*>(
      mmap(nullptr, lseek(file, 0, SEEK_END), PROT_READ, MAP_PRIVATE, file, 0));

  size_t count = 0;
  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream words(line);
    size_t bundle_offset;
    words >> bundle_offset;
    amd_comgr_data_t bundle;
    check(amd_comgr_create_data(AMD_COMGR_DATA_KIND_FATBIN, &bundle));
    check(amd_comgr_set_data(bundle, kTablePrefix, bytes + bundle_offset));
    // One target at a time, since some releases stop after the first match.
    for (std::string isa; words >> isa;) {
      amd_comgr_code_object_info_t entry{isa.c_str(), 0, 0};
      check(amd_comgr_lookup_code_object(bundle, &entry, 1));
      if (job == "lookup") {
        count += entry.size > 0;
        continue;
      }
      amd_comgr_data_t object;
      Node root;
      check(amd_comgr_create_data(AMD_COMGR_DATA_KIND_EXECUTABLE, &object));
      // This maps the code object, where amd_comgr_set_data would copy it.
      check(amd_comgr_set_data_from_file_slice(object, file, bundle_offset + entry.offset, entry.size));
      check(amd_comgr_get_data_metadata(object, &root));
      if (job == "names") {
        count += map_names(root);
      } else {
        read_all(root, &count);
      }
      amd_comgr_destroy_metadata(root);
      amd_comgr_release_data(object);
    }
    amd_comgr_release_data(bundle);
  }
  std::printf("%zu %f\n", count, double(std::clock() - start) / CLOCKS_PER_SEC);
}
