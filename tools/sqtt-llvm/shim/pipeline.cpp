// Hooks into LLVM's pass pipelines and options. src/shim.rs documents the functions.

#include "text.h"

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

static_assert(LLVM_PLUGIN_API_VERSION == 2, "PluginInfo in src/plugin.rs has the layout of version 2");

// `Hook` and `Occasion` in src/pipeline.rs.
enum class Hook : uint8_t { Simplification, OptimizerLast, LinkEarly, LinkLast, Early, Late };
struct Occasion {
  Hook Where;
  bool Optimizing;
  bool ThinLink;
};

extern "C" void gfxkit_run(Module *M, Occasion When);

namespace {

struct SqttMarkerPass : PassInfoMixin<SqttMarkerPass> {
  Occasion When;

  explicit SqttMarkerPass(Occasion When) : When(When) {}
  static bool isRequired() { return true; }
  static StringRef name() { return "SqttMarkerPass"; }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    if (!M.getTargetTriple().isAMDGPU())
      return PreservedAnalyses::all();
    gfxkit_run(&M, When);
    return PreservedAnalyses::none();
  }
};

// The link-time extension points pass no phase.
auto addAt(Hook Where) {
  return [Where](ModulePassManager &Passes, OptimizationLevel Level,
                 ThinOrFullLTOPhase Phase = ThinOrFullLTOPhase::None) {
    bool ThinLink = Phase == ThinOrFullLTOPhase::ThinLTOPostLink;
    Passes.addPass(SqttMarkerPass({Where, Level != OptimizationLevel::O0, ThinLink}));
  };
}

bool addByName(StringRef Name, ModulePassManager &Passes, ArrayRef<PassBuilder::PipelineElement>) {
  auto Where = StringSwitch<std::optional<Hook>>(Name)
                   .Case("sqtt-early", Hook::Early)
                   .Case("sqtt-late", Hook::Late)
                   .Default(std::nullopt);
  if (Where)
    Passes.addPass(SqttMarkerPass({*Where, false, false}));
  return Where.has_value();
}

} // namespace

extern "C" {

void gfxkit_register_passes(PassBuilder &Builder) {
  Builder.registerPipelineEarlySimplificationEPCallback(addAt(Hook::Simplification));
  Builder.registerOptimizerLastEPCallback(addAt(Hook::OptimizerLast));
  Builder.registerFullLinkTimeOptimizationEarlyEPCallback(addAt(Hook::LinkEarly));
  Builder.registerFullLinkTimeOptimizationLastEPCallback(addAt(Hook::LinkLast));
  Builder.registerPipelineParsingCallback(addByName);
}

cl::opt<std::string> *gfxkit_add_option(Text Name, Text Help) {
  return new cl::opt<std::string>(StringRef(Name), cl::desc(Help), cl::ValueRequired);
}

Text gfxkit_option_value(const cl::opt<std::string> *Option) { return Text::of(Option->getValue()); }

bool gfxkit_option_was_given(Text Name) {
  cl::Option *Option = cl::getRegisteredOptions().lookup(StringRef(Name));
  return Option && Option->getNumOccurrences() > 0;
}
}
