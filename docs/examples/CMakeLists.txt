# A project of your own that uses bytelane's models: installed, or with -DBYTELANE_GIT=URL from git.
cmake_minimum_required(VERSION 3.25)
project(bytelane_examples LANGUAGES CXX)

if(BYTELANE_GIT)
  include(FetchContent)
  FetchContent_Declare(bytelane GIT_REPOSITORY ${BYTELANE_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(bytelane)
else()
  find_package(bytelane 0.1 REQUIRED)
endif()

foreach(example board compare tlm)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE bytelane::models)
endforeach()
