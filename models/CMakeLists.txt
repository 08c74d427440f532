find_package(PkgConfig REQUIRED)
pkg_check_modules(SystemC REQUIRED IMPORTED_TARGET systemc)
find_package(fmt REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(bytelane_models STATIC ${sources})
bytelane_group_by_folder(bytelane_models)
set_target_properties(bytelane_models PROPERTIES EXPORT_NAME models POSITION_INDEPENDENT_CODE ON)
# Or code that can go into a shared library could not be inlined.
target_compile_options(bytelane_models PRIVATE -fno-semantic-interposition)
# GCC would pack neighbouring counters into vectors, whose loads wait for the stores before them.
target_compile_options(bytelane_models PRIVATE -fno-tree-slp-vectorize)
add_library(bytelane::models ALIAS bytelane_models)

# Public includes start with bytelane/.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/include/bytelane SYMBOLIC)
target_include_directories(bytelane_models PUBLIC $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)

# SystemC refuses to link unless this names the standard that it was built with.
target_compile_definitions(bytelane_models PUBLIC SC_CPLUSPLUS=201703L)
target_compile_features(bytelane_models PUBLIC cxx_std_20)
target_link_libraries(bytelane_models PUBLIC PkgConfig::SystemC PRIVATE fmt::fmt)
